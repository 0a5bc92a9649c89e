"""Lays out the lines, axes and labels of a chart."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby
from math import ceil, floor, log10
from typing import NamedTuple


def estimate_width(text: str) -> float:
    """Return the text's width in ems, erring on the wide side."""
    return sum(map(_width, text))


def shorten(text: str, ems: float) -> str:
    """Return the text, cut with an ellipsis if it is wider than so many ems."""
    if estimate_width(text) <= ems:
        return text
    while text and estimate_width(text) + 1 > ems:
        text = text[:-1]
    return text.rstrip(" \u200d") + "…"


def _width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF" or unicodedata.category(letter) == "So":
        return 1.25
    if letter in "mwMWжшщюыфЖШЩЮЫМ@%":
        return 1.1
    return 0.4 if letter in " iljtfrI.,:·'-" else 0.8 if letter.isupper() else 0.7


WIDTH = 340
_TYPE_SIZE = 12
_TOP, _BOTTOM = 12, 24
_LABEL_PITCH = 15
_LABEL_EMS = 5.8
_LEADER = 12

#: None where the player was not in the game.
Series = Sequence[float | None]


class ChartLine(NamedTuple):
    path: str
    #: The same, closed along the bottom.
    area: str
    end: tuple[float, float]
    label: str
    label_y: float


class Plot(NamedTuple):
    width: int
    height: int
    left: float
    right: float
    bottom: float
    #: Where the names begin.
    labels: float
    #: Each one's position and text.
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    #: None for a series with nothing to draw.
    lines: list[ChartLine | None]


def plot(
    series: Sequence[tuple[str, Series]],
    x_ticks: dict[int, str],
    y_ticks: dict[int, str],
    *,
    apart: bool = False,
) -> Plot:
    """Return the geometry of a chart of named series, each of two or more values.

    With `apart`, lines are offset a little so that equal values do not hide each other.
    """
    height = max(200, _TOP + _BOTTOM + _LABEL_PITCH * len(series) + 40)
    labels = [shorten(name, _LABEL_EMS) for name, _ in series]
    left = round(8 + _TYPE_SIZE * max(map(estimate_width, y_ticks.values())) * 0.85)
    right = round(WIDTH - _LEADER - 4 - _TYPE_SIZE * max(map(estimate_width, labels)))
    bottom, low, high = height - _BOTTOM, min(y_ticks), max(y_ticks)
    steps = max(len(values) for _, values in series) - 1
    unit = (bottom - _TOP) / (high - low)
    lane = min(2.4, 0.6 * unit / len(series)) if apart else 0

    def x(step: int) -> float:
        return round(left + (right - left) * step / steps, 1)

    def y(value: float, place: float = 0) -> float:
        return round(bottom - (value - low) * unit + place * lane, 1)

    drawn = {}
    for place, (_, values) in enumerate(series):
        offset = place - (len(series) - 1) / 2
        points = [None if value is None else (x(step), y(value, offset)) for step, value in enumerate(values)]
        if parts := [[p for p in part if p] for there, part in groupby(points, bool) if there]:
            drawn[place] = parts
    label_ys = spread_labels([parts[-1][-1][1] for parts in drawn.values()], _TOP - 4, bottom, _LABEL_PITCH)
    lines: list[ChartLine | None] = [None] * len(series)
    for (place, parts), label_y in zip(drawn.items(), label_ys, strict=True):
        paths = ["M" + " ".join(f"{x:g},{y:g}" for x, y in part) + "h0" for part in parts]
        areas = (f"{path}V{bottom}H{part[0][0]:g}z" for path, part in zip(paths, parts, strict=True))
        lines[place] = ChartLine("".join(paths), "".join(areas), parts[-1][-1], labels[place], label_y)
    across, up = [(x(at), text) for at, text in x_ticks.items()], [(y(at), t) for at, t in y_ticks.items()]
    return Plot(WIDTH, height, left, right, bottom, right + _LEADER + 3, across, up, lines)


def round_ticks(low: float, high: float, most: int = 5) -> range:
    """Return whole, round ticks that span `low` to `high` in about `most` steps."""
    rough = max((high - low) / most, 1)
    power = int(10 ** floor(log10(rough)))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    first = floor(low / step) * step
    return range(first, max(ceil(high / step) * step, first + step) + 1, step)


def spread_labels(wanted: Sequence[float], top: float, bottom: float, pitch: float) -> list[float]:
    """Return positions at least `pitch` apart, in the same order and as near as possible to those wanted."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    # Labels that would touch become one block, centred on where they want to be.
    blocks: list[list[int]] = []

    def start(block: list[int]) -> float:
        span = pitch * (len(block) - 1)
        return max(top, min(sum(wanted[index] for index in block) / len(block) - span / 2, bottom - span))

    for index in order:
        blocks.append([index])
        while len(blocks) > 1 and start(blocks[-2]) + pitch * len(blocks[-2]) > start(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    placed = {index: start(block) + pitch * n for block in blocks for n, index in enumerate(block)}
    return [round(placed[index], 1) for index in range(len(wanted))]
