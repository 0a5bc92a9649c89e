from statistics import quantiles


def p95(seconds):
    """In milliseconds."""
    return 1000 * quantiles(seconds, n=20)[-1]


def report(what, figure, target="", met=True):
    verdict = f"target: {target}  {'met' if met else 'MISSED'}" if target else ""
    print(f"{what:<58}{figure:>24}   {verdict}".rstrip(), flush=True)
