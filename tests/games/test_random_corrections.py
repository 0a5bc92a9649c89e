"""A game with slips that were corrected equals the same game entered rightly, and its sheet adds up."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from html import unescape
from random import Random

from flask import render_template_string

from scorekeeper.games.loading import load_game
from scorekeeper.games.starting import start_game
from scorekeeper.rules.options import read_rules
from scorekeeper.rules.ruleset import Progress
from scorekeeper.rules.state import PlayedChange
from scorekeeper.storage.transactions import writing
from scorekeeper.web.play.sheet import sheet_columns
from tests.rules.table import seeds
from tests.support import changes
from tests.support.changes import correct_hand, delete_hand, record_hand, stop_waiting, undo_change

NAMES = ["Ann", "Ben", "Cy", "Dee", "Eve", "Flo", "Gus", "Hal"]


class NoRoom(Exception):
    """The game as it stands does not allow this action."""


class Twins:
    """Plays one game twice: rightly, and with slips that are mended later."""

    def __init__(self, family, rng):
        rules = read_rules({"progress": rng.choice(list(Progress)).value, "decks": 2})
        self.right, self.slipped = (start_game(family, NAMES[:4], rules) for _ in range(2))
        self.rng, self.mends, self.last_hand, self.done = rng, [], None, Counter()

    def both(self, action, *arguments, **options):
        self.right = action(self.right.game, *arguments, **options)
        self.slip(action, *arguments, **options)

    def slip(self, action, *arguments, **options):
        self.slipped = action(self.slipped.game, *arguments, **options)

    def mend(self):
        self.rng.shuffle(self.mends)
        while self.mends:
            self.mends.pop()()

    def entries(self, deal):
        out, entries = self.rng.choice(list(deal.choices)), {}
        for seat, choices in deal.choices.items():
            laid = seat == out or self.rng.random() < 0.5
            points = 0 if seat == out else self.rng.randrange(5, 100, 5)
            entries[seat] = {"out": seat == out, "laid": laid, "points": points}
            if laid and deal.rules.progress is Progress.ANY_ORDER:
                entries[seat]["phase"] = self.rng.choice(choices[:2]).number
        return entries

    def hand(self):
        deal = self.right.state.deal
        right = self.last_hand = self.entries(deal)
        wrong = self.entries(deal)
        if deal.rules.progress is Progress.ANY_ORDER:
            # Later hands name their phases, so these have to be right.
            self.mend()
            wrong = {seat: entry | {"points": entry["points"] * 2} for seat, entry in right.items()}
        self.right = save(self.right.game, right)
        self.slip(save, wrong)
        saved = self.slipped.last_hand
        self.mends.append(lambda: self.slip(correct_hand, saved, right, force=True))

    def extra_hand(self):
        deal = self.slipped.state.deal
        if deal.rules.progress is Progress.ANY_ORDER or any(
            s.sitting_out for s in self.right.state.standings
        ):
            raise NoRoom
        self.slip(save, self.entries(deal))
        saved = self.slipped.last_hand
        self.mends.append(lambda: (self.slip(delete_hand, saved), self.slip(stop_waiting)))

    def enter_again(self):
        if not self.last_hand:
            raise NoRoom
        self.mend()
        self.slip(delete_hand, self.slipped.last_hand)
        self.slip(save, self.last_hand)

    def join(self):
        present = {self.right.name(s.seat) for s in self.right.state.present}
        if len(present) == len(NAMES):
            raise NoRoom
        name = self.rng.choice([name for name in NAMES if name not in present])
        self.both(changes.join, name, total=None if self.right.seat_of(name) is not None else self.some(35))

    def come_back(self):
        if not (gone := [s.seat for s in self.right.state.standings if s.left]):
            raise NoRoom
        ten_hands = self.right.state.rules.progress is Progress.EVERYONE_ADVANCES
        self.both(changes.join, self.right.name(gone[0]), missed=self.some(45) if ten_hands else None)

    def take_over(self):
        self.both(
            changes.take_over, self.rng.choice(self.right.state.standings).seat, f"No {self.done.total()}"
        )

    def leave(self):
        self.spare(changes.leave)

    def sit_out(self):
        self.spare(changes.sit_out, self.some(self.rng.choice([25, 50])))

    def spare(self, action, *arguments):
        if len(self.right.state.deal.choices) < 3:
            raise NoRoom
        self.both(action, self.rng.choice(self.right.state.present).seat, *arguments)

    def reseat(self):
        order = [s.seat for s in self.right.state.present]
        self.both(changes.reseat, self.rng.sample(order, len(order)))

    def change_order(self):
        # A correction is entered under the rules of its time.
        self.mend()
        self.last_hand = None
        self.both(amend, progress=self.rng.choice(list(Progress)))

    def adjust(self):
        seat = self.rng.choice(self.right.state.present).seat
        self.both(changes.adjust, seat, self.rng.choice([-200, -15, 30]))

    def change_rule(self):
        self.both(amend, must_discard=not self.right.state.rules.must_discard)

    def wrong_rule(self):
        rules = self.slipped.state.rules
        self.slip(amend, natural_per_group=not rules.natural_per_group, hand_size=11)
        made = self.slipped.events[-1].id
        self.mends.append(lambda: self.slip(undo_change, made))

    def some(self, points):
        return self.rng.choice([None, None, points])

    def step(self):
        actions = [self.hand] * 4 + [self.leave, self.come_back, self.sit_out] * 2
        actions += [self.join, self.take_over, self.reseat, self.extra_hand, self.enter_again, self.adjust]
        action = self.rng.choice([*actions, self.change_order, self.change_rule, self.wrong_rule])
        if len(self.slipped.state.hands) < 8:
            with suppress(NoRoom):
                action()
                self.done[action.__name__] += 1


def save(game, entries):
    return record_hand(game, entries, force=True).loaded


def amend(game, **options):
    return changes.correct_rules(game, replace(game.rules, **options))


def outcome(loaded):
    """The lines of the sheet and the state that they lead to, without ids."""
    lines = [
        replace(line, change=replace(line.change, id=0))
        if isinstance(line, PlayedChange)
        else replace(line, id=0)
        for line in loaded.state.timeline
    ]
    # Rules hold from the first hand on, so where their line stands says nothing.
    lines.sort(key=lambda line: isinstance(line, PlayedChange) and line.change.kind == "rules")
    return [*lines, replace(loaded.state, timeline=())]


def sheet_sums(app, loaded):
    """Adds up the sheet as it is drawn, as someone with a pencil would."""
    with app.test_request_context():
        page = render_template_string(
            '{% include "play/sheet/grid.html" %}',
            loaded=loaded,
            columns=sheet_columns(loaded),
            rows=loaded.state.timeline,
            role=lambda: 0,
        )
    names, sums = [loaded.name(seat) for seat in sheet_columns(loaded)], Counter()
    for row in re.findall(r"<tr.*?</tr>", page.partition("<tbody>")[2].partition("</tbody>")[0], re.S):
        if 'id="hand-' in row:
            for name, cell in zip(names, row.split("<td")[1:], strict=True):
                sums[name] += sum(map(int, re.findall(r"\+(\d+)", cell)))
        elif " about" not in row and "(" not in (
            line := unescape(re.search(r"(?s)<p>\s*(.*?)\s*</p>", row)[1])
        ):
            name = re.split(" (?:joined|came|sat|took) |:", re.sub("^(Bonus|Penalty) for ", "", line))[0]
            if giver := re.search("took over from ([^,]+)", line):
                sums[name] = sums.pop(giver[1], 0)
            sums[name] += sum(map(int, re.findall(r"(\d+) points", line))) * (-1 if "Bonus" in line else 1)
    return {loaded.name(s.seat): sums[loaded.name(s.seat)] for s in loaded.state.standings}


def test_a_corrected_game_equals_the_game_entered_rightly_and_its_sheet_adds_up(app, family):
    done = Counter()
    for seed in seeds(12):
        with writing(family):
            twins = Twins(family, Random(seed))
            for _ in range(16):
                twins.step()
            twins.mend()
            if seed % 3:
                # Any order reads the phases stored with each hand, so it shows up a stale one.
                twins.both(amend, progress=Progress.ANY_ORDER)
            if seed % 2 and twins.right.state.hands:
                twins.both(changes.end_early)
        loaded = load_game(twins.slipped.game)
        assert outcome(loaded) == outcome(twins.right), seed
        assert sheet_sums(app, loaded) == {loaded.name(s.seat): s.total for s in loaded.state.standings}, seed
        done += twins.done
    assert len(done) == 13
