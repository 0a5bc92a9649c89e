"""What the table is told between hands: at a glance, and aloud."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from babel import Locale

from ..rules.phases import Phase
from ..rules.state import GameState
from .cards import phase_words
from .rulesets import rules_name
from .translate import _, all_of, language, ngettext
from .variants import progress_style


def ordinal(number: int) -> str:
    """Return a place as "1st", "2nd" and so on."""
    match Locale.parse(language()).ordinal_form(number):
        case "one":
            return _("%(number)sst", number=number)
        case "two":
            return _("%(number)snd", number=number)
        case "few":
            return _("%(number)srd", number=number)
    return _("%(number)sth", number=number)


def heading(state: GameState, names: Mapping[int, str]) -> list[str]:
    """Return the screen's title, who leads and deals, and what it would take to win this hand."""
    if state.deal is None:
        return [_("Result"), rules_name(state.rules), ""]
    if state.deal.tiebreak:
        return [_("Tie-break"), _deals(state, names), ""]
    close = [names[seat] for seat, choices in state.deal.choices.items() if state.rules.is_last(choices)]
    return [
        _("Hand %(number)s", number=state.next_hand),
        " · ".join(filter(None, [_leads(state, names), _deals(state, names)])),
        progress_style(state.rules).to_win(close) if close else "",
    ]


def _deals(state: GameState, names: Mapping[int, str]) -> str:
    return _("%(name)s deals", name=names[state.dealer or 0])


def _leads(state: GameState, names: Mapping[int, str]) -> str:
    leaders = [names[standing.seat] for standing in state.present if standing.rank == 1]
    if not state.hands:
        return ""
    if len(leaders) == len(state.present):
        return _("All level")
    if len(leaders) == 1:
        return _("%(name)s leads", name=leaders[0])
    return _("%(names)s lead", names=all_of(leaders))


def announcement(state: GameState, names: Mapping[int, str]) -> str:
    """Return what is said aloud after a hand that did not end the game."""
    if state.deal is None or not state.hands:
        return ""
    if state.deal.tiebreak:
        tied = all_of(names[seat] for seat in state.deal.choices)
        return " ".join([_("%(names)s play a tie-break.", names=tied), f"{_deals(state, names)}."])
    to_win = heading(state, names)[2]
    return " ".join([*_moves(state, names), *[f"{to_win}."] * bool(to_win), f"{_deals(state, names)}."])


def _moves(state: GameState, names: Mapping[int, str]) -> Iterator[str]:
    """Yield who moved up in the last hand, those with the same next phase together."""
    hand, moved = state.hands[-1], defaultdict[Phase, list[str]](list)
    for standing in state.present:
        if hand.deal.choices.get(standing.seat, standing.choices) == standing.choices:
            continue
        if len(standing.choices) == 1:
            moved[standing.choices[0]].append(names[standing.seat])
        else:
            yield _("%(name)s laid Phase %(phase)s.", name=names[standing.seat], phase=standing.completed[-1])
    for phase, players in moved.items():
        yield ngettext(
            "%(names)s moves up to Phase %(phase)s: %(words)s.",
            "%(names)s move up to Phase %(phase)s: %(words)s.",
            len(players),
            names=all_of(players),
            phase=phase.number,
            words=phase_words(phase),
        )
