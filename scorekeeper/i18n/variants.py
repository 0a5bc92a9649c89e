"""How a score, and a player's progress, are shown and asked for. Pages test no option: they ask these.

As in `rules.variants`, the first class of each kind is the classic game. What needs markup of its own is in
templates/macros/variants.html.
"""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ..rules.editions import PRINTED
from ..rules.hands import Result
from ..rules.problems import N_
from ..rules.ruleset import ORDERS, Progress, Rules
from ..rules.state import Standing
from .translate import _, all_of, ngettext, one_of


def points_words(count: int) -> str:
    return ngettext("%(num)s point", "%(num)s points", count)


class ScoringText(NamedTuple):
    """What the rules page says of the score, for each of the articles that mention it."""

    ending: str
    winning: Sequence[str]
    tiebreak: str
    missed: Sequence[str] = ()
    head_start: Sequence[str] = ()
    values: Sequence[str] = ()


@dataclass(frozen=True)
class ScoreStyle:
    """Scores as points."""

    rules: Rules
    #: The sheet's class, and the charts under it.
    look: ClassVar[str] = "points"
    charts: ClassVar[tuple[str, ...]] = ("points", "chances")

    def total(self, points: int | str) -> str:
        return str(points)

    def added(self, points: int | str) -> str:
        return str(points) if isinstance(points, int) and points < 0 else f"+{points}"

    def in_words(self, points: int) -> str:
        return points_words(points)

    def figure(self, standing: Standing) -> str:
        """Return the one figure that sums up a player's game."""
        return self.total(standing.total_shown)

    def result(self, result: Result) -> str:
        if result.out:
            return _("went out")
        return _(N_("%(points)s, laid") if result.laid else N_("%(points)s, not laid"), points=result.points)

    def standing(self, name: str, standing: Standing) -> str:
        """Return a sentence for a screen reader."""
        values = {"name": name, "total": standing.total}
        if len(standing.choices) == 1:
            return _(
                "%(name)s: Phase %(phase)s, %(total)s points.", **values, phase=standing.choices[0].number
            )
        return _("%(name)s: %(total)s points.", **values)

    def tied(self, total: int | str) -> str:
        return _("Tied on %(total)s points", total=total)

    def tiebreak(self) -> str:
        return _("Tie-break: no points are added.")

    def won_tiebreak(self, others: Sequence[str], total: int) -> str:
        return _(
            "Tied with %(others)s on %(total)s points, and went out first in the tie-break.",
            others=all_of(others),
            total=total,
        )

    def shared_win(self, total: int) -> str:
        return _("Finished together on %(total)s points, and agreed to share the win.", total=total)

    def modes(self) -> dict[str, str]:
        """Return the pad's ways to enter a score. At face value, "a low card" says too little."""
        if self.rules.values.face:
            return {"total": _("Total"), "exact": _("Cards")}
        return {"total": _("Total"), "cards": _("Cards"), "exact": _("Numbers")}

    def count_key(self) -> str:
        return _("Count my cards")

    def change_key(self) -> str:
        return _("Change my score")

    def laid_unsaid(self) -> str:
        """Return what the form without scripts calls leaving open whether the phase was laid."""
        return _("Tell from the points")

    def pad_words(self) -> dict[str, str]:
        return {
            "laid": _("%(name)s: %(points)s, laid.", name="{name}", points="{points}"),
            "notLaid": _("%(name)s: %(points)s, not laid.", name="{name}", points="{points}"),
            "ownLaid": _("%(points)s points", points="{points}"),
            "ownNotLaid": _("%(points)s points", points="{points}"),
            "overtaken": _(
                "Another phone saved hand %(number)s, with %(points)s for %(name)s.",
                number="{number}",
                points="{points}",
                name="{name}",
            ),
        }

    def explained(self) -> ScoringText:
        progress = progress_style(self.rules)
        return ScoringText(
            ending=_(
                "The hand stops the moment someone goes out."
                " Everyone else counts the cards that they still hold."
            ),
            winning=progress.who_wins(),
            tiebreak=progress.tiebreak(),
            missed=[_("Every card in your hand counts against you.")],
            head_start=[
                _(
                    "Points to start with, a bonus and a penalty all count in the total,"
                    " and so for the winner."
                )
            ],
            values=[_("Cards left in your hand count against you. Whoever went out scores 0.")],
        )


class PhasesOnlyStyle(ScoreStyle):
    look = "phases-only"
    charts = ("chances",)

    def total(self, points: int | str) -> str:
        return ""

    def added(self, points: int | str) -> str:
        return ""

    def in_words(self, points: int) -> str:
        return ""

    def figure(self, standing: Standing) -> str:
        return f"{len(standing.completed)}/{len(self.rules.phases)}"

    def result(self, result: Result) -> str:
        return _("went out") if result.out else _("laid") if result.laid else _("not laid")

    def standing(self, name: str, standing: Standing) -> str:
        if len(standing.choices) != 1:
            return ""
        return _("%(name)s: Phase %(phase)s.", name=name, phase=standing.choices[0].number)

    def tied(self, total: int | str) -> str:
        return _("Finished together")

    def tiebreak(self) -> str:
        return _("Tie-break")

    def won_tiebreak(self, others: Sequence[str], total: int) -> str:
        return _("Finished with %(others)s, and went out first in the tie-break.", others=all_of(others))

    def shared_win(self, total: int) -> str:
        return _("Finished together, and agreed to share the win.")

    def modes(self) -> dict[str, str]:
        return {}

    def count_key(self) -> str:
        return _("Did I lay?")

    def change_key(self) -> str:
        return _("Change")

    def laid_unsaid(self) -> str:
        return "–"

    def pad_words(self) -> dict[str, str]:
        laid, not_laid = _("%(name)s laid.", name="{name}"), _("%(name)s did not lay.", name="{name}")
        return {
            "laid": laid,
            "notLaid": not_laid,
            "ownLaid": laid,
            "ownNotLaid": not_laid,
            "whoElse": _("Who else laid?"),
            "overtaken": _("Another phone saved hand %(number)s.", number="{number}"),
        }

    def explained(self) -> ScoringText:
        return ScoringText(
            ending=_("The hand stops the moment someone goes out. No points are kept."),
            winning=[_("The first to complete every phase wins. The others rank by phases completed.")],
            tiebreak=_("All who finish in the same hand play their last phase again, without the others."),
        )


@dataclass(frozen=True)
class ProgressStyle:
    """Progress as the phase that a player is on."""

    rules: Rules

    def name(self) -> str:
        return _(ORDERS[self.rules.progress].label)

    def position(self, standing: Standing) -> str:
        if phase := self.rules.order.current_phase(standing.choices):
            return _("Phase %(phase)s", phase=phase)
        return self.count(standing.completed)

    def count(self, completed: Sequence[int]) -> str:
        return _("%(done)s of %(all)s phases completed", done=len(completed), all=len(self.rules.phases))

    def completed(self, completed: Sequence[int]) -> str:
        return self.count(completed)

    def only_finisher(self, winner: Standing, *, lowest: bool) -> str:
        """Return why the one player who finished has won, who may also have the `lowest` total."""
        if lowest:
            return _("The only one to complete Phase %(phase)s.", phase=winner.completed[-1])
        return _(
            "The only one to complete Phase %(phase)s, which beats a lower total.", phase=winner.completed[-1]
        )

    def race(self, completed: Mapping[int, int], laid: Mapping[int, int]) -> Mapping[int, int]:
        """Return what the race is drawn by: each seat's phases completed, or those really laid."""
        return completed

    def race_caption(self) -> str:
        return _("Phases completed after each hand")

    def behind(self, count: int) -> str:
        """Return the unit of a gap to the leader."""
        return ngettext("phase behind", "phases behind", count)

    def comeback_record(self, count: int, **values: object) -> str:
        return ngettext(
            "A family record for %(names)s: a win from %(num)s phase behind. It was %(previous)s.",
            "A family record for %(names)s: a win from %(num)s phases behind. It was %(previous)s.",
            count,
            **values,
        )

    def sitting_out_costs(self) -> str:
        return "0"

    def to_win(self, names: Sequence[str]) -> str:
        """Return what it takes to win this hand, for those on their last phase."""
        if len(names) == 1:
            return _("%(name)s wins by laying this phase", name=names[0])
        return _("%(names)s can win by laying this phase", names=one_of(names))

    def pad_words(self) -> dict[str, str]:
        words = {
            "laidKeys": _("%(name)s laid, and moves up", name="{name}"),
            "lastKeys": _("%(name)s laid the last phase", name="{name}"),
            "staysKeys": _("%(name)s stays on Phase %(phase)s", name="{name}", phase="{phase}"),
            "laidRow": _("Moves up"),
            "lastRow": _("Finishes"),
            "staysRow": _("Stays"),
        }
        # Someone who did not lay may move up all the same.
        if self.rules.order.moves_up_anyway(stuck=sys.maxsize, last_phase=False):
            words |= {"staysKeys": _("%(name)s did not lay", name="{name}"), "staysRow": _("Not laid")}
        return words

    def advancing(self) -> str:
        return _("Lay your phase and you move on to the next. If you do not, you try it again.")

    def order(self) -> str:
        return _("The phases are played in the order of the list. A longer run earns no later phase.")

    def missed(self) -> list[str]:
        """Return what follows from not laying one's phase."""
        return [self._still_to_do(), _("Everyone who laid moves up, whether or not they went out.")]

    def ties(self) -> tuple[list[str], list[str]]:
        """Return how a tie is settled: the rules, and the conventions where those are silent."""
        replay = score_style(self.rules).explained().tiebreak
        text = [replay, _("The first to go out wins. The table may agree to share the win instead.")]
        borrowed = _("This edition's sheet prints no tie-break, so the classic one is used.")
        conventions = [] if PRINTED[self.rules.edition].prints_tiebreak else [borrowed]
        return text, [*conventions, *self._replay_conventions()]

    def who_wins(self) -> list[str]:
        """Return who wins, where points are kept."""
        return [
            self._first_to_finish(),
            _("That hand is played to its end. If several finish in it, the lowest total among them wins."),
            _("The others rank by phases completed, then by fewer points."),
        ]

    def tiebreak(self) -> str:
        """Return who plays a tie-break, where points are kept."""
        return _(
            "Finishers level on the lowest total replay Phase %(number)s, without the others.",
            number=self.rules.phases[-1].number,
        )

    def _still_to_do(self) -> str:
        return _("A phase that you have not laid when the hand ends is still to be done. You try again.")

    def _replay_conventions(self) -> list[str]:
        return [_("The replay scores no points, and is dealt again if nobody goes out.")]

    def _first_to_finish(self) -> str:
        return _(
            "The first to lay Phase %(number)s wins, whatever their points. They need not go out.",
            number=self.rules.phases[-1].number,
        )


class AnyOrderStyle(ProgressStyle):
    def completed(self, completed: Sequence[int]) -> str:
        return _("Completed: %(phases)s", phases=all_of(sorted(completed))) if completed else self.count(())

    def only_finisher(self, winner: Standing, *, lowest: bool) -> str:
        return _("The only one to complete every phase.")

    def advancing(self) -> str:
        return _("Go for any phase that you have not completed, and say which when you lay it.")

    def order(self) -> str:
        return self.advancing()

    def missed(self) -> list[str]:
        return [self._still_to_do()]

    def tiebreak(self) -> str:
        return _("Finishers level on the lowest total play one more hand, without the others.")

    def _replay_conventions(self) -> list[str]:
        return [_("Each replays the phase that they finished with."), *super()._replay_conventions()]

    def _first_to_finish(self) -> str:
        return _("The first to complete every phase wins, whatever their points. They need not go out.")


class EveryoneAdvancesStyle(ProgressStyle):
    def name(self) -> str:
        return super().name() if len(self.rules.phases) == 10 else _("One hand per phase")

    def race(self, completed: Mapping[int, int], laid: Mapping[int, int]) -> Mapping[int, int]:
        return laid

    def race_caption(self) -> str:
        return _("Phases laid after each hand")

    def behind(self, count: int) -> str:
        return ngettext("point behind", "points behind", count)

    def comeback_record(self, count: int, **values: object) -> str:
        return ngettext(
            "A family record for %(names)s: a win from %(num)s point behind. It was %(previous)s.",
            "A family record for %(names)s: a win from %(num)s points behind. It was %(previous)s.",
            count,
            **values,
        )

    def sitting_out_costs(self) -> str:
        return _("Highest score")

    def to_win(self, names: Sequence[str]) -> str:
        return _("Last hand: the lowest total wins")

    def pad_words(self) -> dict[str, str]:
        laid = _("%(name)s laid", name="{name}")
        rows = {"laidRow": _("Laid"), "lastRow": _("Laid")}
        return super().pad_words() | {"laidKeys": laid, "lastKeys": laid} | rows

    def advancing(self) -> str:
        return _("Each phase gets one hand. Everyone moves on, whether they laid it or not.")

    def missed(self) -> list[str]:
        return [self.advancing()]

    def ties(self) -> tuple[list[str], list[str]]:
        return [], [_("Players level on the lowest total share the win.")]

    def who_wins(self) -> list[str]:
        return [_("The lowest total after the last hand wins. Phases laid do not affect the ranks.")]


_PROGRESS_STYLES = {
    Progress.IN_ORDER: ProgressStyle,
    Progress.ANY_ORDER: AnyOrderStyle,
    Progress.EVERYONE_ADVANCES: EveryoneAdvancesStyle,
}


def score_style(rules: Rules) -> ScoreStyle:
    return ScoreStyle(rules) if rules.keep_points else PhasesOnlyStyle(rules)


def progress_style(rules: Rules) -> ProgressStyle:
    return _PROGRESS_STYLES[rules.progress](rules)
