"""What the preview shows: how the file was read, its first games, and every way to correct that."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from flask import render_template

from ....exchange.formats.encodings import ENCODINGS
from ....exchange.importing.plan import CheckedGame, ImportPlan, make_plan
from ....exchange.importing.reading import Reading
from ....exchange.importing.saving import new_home_url
from ....games.names import name_key
from ....games.players import PLAYER_COLOURS, roster
from ....games.rule_sets import rule_sets
from ....i18n.imports import LAYOUTS, how_read, notes_of, sheet_words
from ....i18n.rulesets import rules_name
from ....models import Player
from ....rules.editions import CLASSIC, EDITIONS
from ....rules.problems import Problem
from ....rules.ruleset import Progress as PhaseOrder
from ...access import current_family
from ...http.locale import format_date
from ...setup.rules_fields import SHORT_LISTS
from .forms import ChoicesField
from .shown_game import ShownGame, shown_game
from .upload import Upload

MAX_GAMES_SHOWN = 30
_MAX_NAMES_SHOWN = 100


class NameLine(NamedTuple):
    #: Of the answer that corrects it.
    key: str
    written: str
    name: str


@dataclass
class Preview:
    upload: Upload
    reading: Reading
    refusals: list[Problem]
    plan: ImportPlan | None = None
    games: list[ShownGame] = field(default_factory=list)
    _notes_seen: int = 0

    @property
    def offers_encodings(self) -> bool:
        """Pasted cells arrive as text, so only a file can be in another encoding than it was read in."""
        return bool(self.upload.filename) and self.reading.encoding_unstated

    def add(self, found: CheckedGame) -> None:
        """Show the first games, and beyond them some whose numbers are doubted or were changed."""
        notes, self._notes_seen = self.reading.notes[self._notes_seen :], len(self.reading.notes)
        if len(self.games) < 2 * MAX_GAMES_SHOWN and not (found.duplicate or found.bins):
            game = shown_game(found, notes, self.reading.choices)
            if len(self.games) < MAX_GAMES_SHOWN or game.doubted or game.changed:
                self.games.append(game)

    def check_games(self) -> None:
        self.plan = make_plan(current_family(), self.reading, self.add)

    def render(self, choices: ChoicesField) -> tuple[str, int]:
        blocked = bool(self.refusals or self.reading.open_problems)
        players = {player.name: player for player in roster(current_family(), retired=True)}
        names = self._names(choices.typed)
        page = render_template(
            "files/preview.html",
            preview=self,
            reading=self.reading,
            choices=choices,
            given=choices.typed,
            blocked=blocked,
            asked={blank.key for question in self.reading.questions.values() for blank in question.blanks},
            how_read=how_read(self.reading),
            notes=notes_of(self.reading),
            home_url=new_home_url(current_family(), self.reading),
            names=names[:_MAX_NAMES_SHOWN],
            roster=players,
            looks=self._avatars(players, names),
            rules=_rules_to_offer(),
            **_FOR_THE_TEMPLATE,
        )
        return page, 422 if self.refusals else 200

    def _names(self, given: dict[str, str]) -> list[NameLine]:
        """Return a line for each person, however many ways the file writes their name.

        After a refusal, only the corrections are known, one of which may have caused it.
        """
        corrected = {key[5:]: name for key, name in given.items() if key.startswith("name.")}
        as_corrected = {name_key(written): written for written in corrected}
        lines = dict[str, NameLine]()
        for written, name in (self.plan.names if self.plan else corrected).items():
            key = f"name.{as_corrected.get(name_key(written), written)}"
            lines.setdefault(name_key(written), NameLine(key, written, name))
        return list(lines.values())

    def _avatars(self, known: dict[str, Player], names: list[NameLine]) -> dict[str, Player]:
        """Return the players by name, with newcomers as they will look once imported."""
        listed = {name_key(player["name"]): player for player in self.reading.roster}
        looks = dict(known)
        for *_, name in names:
            given = {"colour": len(looks) % PLAYER_COLOURS, **listed.get(name_key(name), {}), "name": name}
            looks.setdefault(name, Player(**given))
        return looks


def _rules_to_offer() -> dict[str, str]:
    """Return the names of the rules to choose from, by their value in the form."""
    variants = [
        *(replace(CLASSIC, phases=CLASSIC.phases[part]) for part in SHORT_LISTS.values()),
        *(replace(CLASSIC, progress=order) for order in PhaseOrder),
        *EDITIONS.values(),
    ]
    offered = {json.dumps(rules.to_dict()): rules_name(rules) for rules in variants}
    return offered | {json.dumps(saved.rules): saved.name for saved in rule_sets(current_family())}


_FOR_THE_TEMPLATE: dict[str, Any] = {
    "ENCODINGS": ENCODINGS,
    "LAYOUTS": LAYOUTS,
    "MAX_GAMES_SHOWN": MAX_GAMES_SHOWN,
    "day_words": format_date,
    "sheet_words": sheet_words,
}
