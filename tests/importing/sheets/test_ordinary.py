"""Sheets as families keep them are read rightly, and nearly all without a question."""

from datetime import date, timedelta
from itertools import accumulate, zip_longest
from random import Random

import pytest

from scorekeeper.importing.options import ImportContext
from scorekeeper.importing.read import read_file
from scorekeeper.rules.events import HandEvent
from tests.importing.files import as_csv

NAMES = ["Mom", "Dad", "Lily", "Grandpa", "Jo", "Aunt May"]


def play(random, players):
    """The points of each hand of a whole game."""
    hands, laid = [], [0] * players
    while max(laid) < 10:
        out = random.randrange(players)
        points = [random.choice([random.randint(1, 9), random.randint(10, 26)]) * 5 for _ in laid]
        points[out] = 0
        hands.append(points)
        laid = [count + (own < 50) for count, own in zip(laid, points, strict=True)]
    return hands


def totals(hands):
    return [sum(column) for column in zip_longest(*hands, fillvalue=0)]


def sheet_of_hands(random, names, games, days):
    running, out = random.random() < 0.3, random.choice([0, 0, 0, "", "-"])
    label = random.choice(["", "Hand", "Round", "Date"])
    sums = random.choice([None, "Total", ""] if label else [None, ""])
    between = random.choice(["heading", "gap", *(["nothing"] if label else [])])
    heading = [*[label] * bool(label), *names]
    rows = [heading]
    for hands, day in zip(games, days, strict=True):
        rows += {"heading": [[], heading], "gap": [[]], "nothing": []}[between] if rows[1:] else []
        written = accumulate(hands, lambda a, b: totals([a, b])) if running else hands
        for number, (points, cells) in enumerate(zip(hands, written, strict=True), 1):
            first = {"": [], "Hand": [number], "Round": [f"Round {number}"], "Date": [day]}[label]
            rows.append([*first, *(c if p or out == 0 else out for p, c in zip(points, cells, strict=True))])
        if sums is not None and not running:
            rows.append([*[sums] * bool(label), *totals(hands)])
    return [*zip(*rows, strict=True)] if label and not games[1:] and random.random() < 0.2 else rows


def sheet_of_totals(random, names, games, days):
    named = random.random() < 0.6
    rows = [["Date", *names, *["Winner"] * named]]
    for own, day in zip(map(totals, games), days, strict=True):
        rows.append([day, *own, *[names[own.index(min(own))]] * named])
    return rows + [["Total", *totals(map(totals, games))]] * (random.random() < 0.3)


def ordinary(seed):
    """A sheet's rows, and each of its games' players and totals."""
    random = Random(seed)
    names, whole = random.sample(NAMES, random.randint(2, 6)), random.random() < 0.25
    games = [play(random, len(names)) for _ in range(random.randint(1, 12 if whole else 3))]
    days = [date(2024, 1, 13) + timedelta(7 * week) for week in range(len(games))]
    rows = (sheet_of_totals if whole else sheet_of_hands)(random, names, games, days)
    return rows, [(tuple(names), totals(hands)) for hands in games]


def read(rows):
    """Each game's players and totals, or None if something is asked."""
    contents, games = read_file(as_csv(rows).encode(), ImportContext()), []
    for record in (game.record for game in contents.games):
        events = [step.event for step in record.timeline]
        hands = [[own.points for own in e.results.values()] for e in events if isinstance(e, HandEvent)]
        games.append((record.players, totals(hands) if hands else list(events[0].totals)))
    return None if contents.findings.open_questions else games


@pytest.mark.parametrize(
    "seeds", [range(150), pytest.param(range(150, 1500), marks=pytest.mark.slow)], ids=str
)
def test_no_sheet_is_misread_and_few_are_asked_about(seeds):
    sheets = {seed: ordinary(seed) for seed in seeds}
    found = {seed: read(rows) for seed, (rows, _) in sheets.items()}
    assert [seed for seed, (_, games) in sheets.items() if found[seed] not in (None, games)] == []
    assert list(found.values()).count(None) < 0.02 * len(seeds)
