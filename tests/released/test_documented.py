"""What the user docs show to programs exists: today's docs, and each release's, as `documented.txt` lists it.

At a release, add today's to the list: python -m tests.released.test_documented
"""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from scorekeeper.cli import COMMANDS
from scorekeeper.settings import Settings
from tests.support.processes import ROOT

RELEASED = Path(__file__).with_name("documented.txt")
FOR_DEVELOPERS = {"development", "pad", "performance", "testing"}
#: The package that a page's table of calls is about.
CALLS_OF = {"rules": "scorekeeper.rules", "solver": "scorekeeper.rules.referee"}
FILE_PATHS = ("/etc/", "/var/", "/opt/", "/media/", "/data")


def shown_in(page, text):
    """Yield each thing as its kind and itself, such as "address GET /history"."""
    for block, span in re.findall(r"(?s)```\w*\n(.*?)```|`([^`]+)`", text):
        yield from (f"setting {name}" for name in re.findall(r"SCOREKEEPER_[A-Z_]+", block or span))
        for line in (block or span).splitlines():
            yield from commands_in(line, is_span=bool(span))
            yield from python_names_in(line)
        yield from addresses_in(span, page)
    for cell in re.findall(r"(?m)^\| (.*?) \|", text.partition("\n| Call |")[2].partition("\n\n")[0]):
        yield from (f"python {CALLS_OF[page]}.{name}" for name in re.findall(r"`(\w+)`", cell))


def commands_in(line, is_span):
    if called := re.match(r"(?:\S*bin/)?scorekeeper ([a-z][\w-]*)([^#]*)", line):
        yield f"command {called[1]}"
        yield from (f"command {called[1]} {flag}" for flag in re.findall(r"--[\w-]+", called[2]))
    elif is_span and (flag := re.match(r"--[\w-]+", line)):
        yield f"flag {flag[0]}"


def python_names_in(line):
    if imported := re.search(r"from (scorekeeper[\w.]*) import (.+)", line):
        yield from (f"python {imported[1]}.{name}" for name in imported[2].split(", "))
    elif named := re.search(r"(?<![\w/])scorekeeper(\.(?!db|service|env)[\w.]+|:\w+(?=\())", line):
        yield f"python {named[0].replace(':', '.')}"


def addresses_in(span, page):
    shown = re.fullmatch(r"(?:(GET|POST|PUT|DELETE) )?(/[^?#]*).*", span)
    if shown and not shown[2].startswith(FILE_PATHS) and shown[2] != "/api/v1":
        is_api = page == "api" and not shown[2].startswith("/api/")
        path = "/api/v1" * is_api + re.sub(r"[{<][^/]*[}>]", "1", shown[2])
        yield f"address {shown[1] or 'ANY'} {path}"


def documented():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    shown = {
        thing
        for page in pages
        if page.stem not in FOR_DEVELOPERS
        for thing in shown_in(page.stem, page.read_text("utf-8"))
    }
    return sorted(shown | set(RELEASED.read_text("utf-8").splitlines()))


def flags_of(command):
    return {flag for parameter in command.params for flag in parameter.opts}


def has_command(name, *flags):
    return any(command.name == name and set(flags) <= flags_of(command) for command in COMMANDS)


def has_setting(name):
    read = set()

    class Noting(dict):
        def get(self, key, default=None):
            read.add(key)
            return default

    Settings.from_environment(Noting())
    return name in read


def has_name(name):
    try:
        return resolve_name(name) is not None
    except (ImportError, AttributeError):
        return False


@pytest.fixture
def exists(app):
    routes = app.url_map.bind("localhost")
    checks = {
        "address": lambda method, path: any(
            routes.test(path, each) for each in (("GET", "POST") if method == "ANY" else [method])
        ),
        "command": has_command,
        "flag": lambda flag: any(flag in flags_of(command) for command in COMMANDS),
        "python": has_name,
        "setting": has_setting,
    }
    return lambda thing: checks[thing.split()[0]](*thing.split()[1:])


def test_everything_that_the_docs_show_exists(exists):
    assert [thing for thing in documented() if not exists(thing)] == []


def test_each_kind_of_thing_is_read_from_a_page_and_missed_if_it_is_gone(exists):
    page = (
        "`scorekeeper link --gone`, `--gone`, `SCOREKEEPER_GONE`, `PUT /games/{id}`, `/gone?year=1`"
        " and `scorekeeper.rules.gone()`"
    )
    assert {thing for thing in shown_in("api", page) if not exists(thing)} == {
        "command link --gone",
        "flag --gone",
        "setting SCOREKEEPER_GONE",
        "address PUT /api/v1/games/1",
        "address ANY /api/v1/gone",
        "python scorekeeper.rules.gone",
    }


if __name__ == "__main__":
    RELEASED.write_text("".join(f"{thing}\n" for thing in documented()), "utf-8")
