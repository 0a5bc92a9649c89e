"""What the table screen says: at a glance, aloud, and through the pad's script."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from babel import Locale

from ..rules.phases import Phase
from ..rules.ruleset import Rules
from ..rules.state import GameState
from ..settings import current_settings
from .cards import is_purple, phase_words
from .rulesets import rules_name
from .translate import _, all_of, language, ngettext
from .variants import progress_style, score_style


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


def standings_words(state: GameState, names: Mapping[int, str]) -> str:
    """Return the standings as a screen reader says them each time the scores change."""
    scores = score_style(state.rules)
    lines = (scores.standing(names[each.seat], each) for each in state.ranking if not each.left)
    return " ".join(filter(None, lines))


def pad_words(rules: Rules, *, limited: bool) -> dict[str, str]:
    """Return the script's words, with gaps in braces, for a phone that may be `limited` to its own cards."""
    name, names, number, points = "{name}", "{names}", "{number}", "{points}"
    scores = score_style(rules)
    words = {
        "out": _("Out"),
        "nobodyOut": _("Nobody went out, and a hand normally ends when somebody does."),
        "whichIsRight": _("Which is right?"),
        "whichSeat": _("Which one are you?"),
        "tiebreak": _("Tie-break"),
        "tied": scores.tied("{total}"),
        "total": scores.total(points),
        "added": scores.added(points),
        "wins": ngettext("%(names)s wins", "%(names)s win", 1, names=names),
        "win": ngettext("%(names)s wins", "%(names)s win", 2, names=names),
        "laidPhase": _("Laid Phase %(phase)s.", phase="{phase}"),
        "missedPhase": _("Did not lay Phase %(phase)s.", phase="{phase}"),
        "notSaved": _("Not saved yet"),
        "correct": _("Correct hand %(number)s", number=number),
        "replaces": _("Save replaces hand %(number)s with this.", number=number),
        "useAs": _("Use as hand %(number)s", number=number),
        "enterFirst": _("Enter hand %(number)s first", number=number),
        "questioned": _("There is a question about hand %(number)s.", number=number),
        "ended": _("This game has ended."),
        "noStorage": _("This browser stores nothing, so keep this page open."),
        "wentOut": _("%(name)s went out.", name=name),
        "notLaidKeys": _("%(name)s did not lay", name=name),
        "askRow": _("Laid?"),
        "otherOut": _("Another phone says that %(name)s went out.", name=name),
        "notOut": _("%(name)s did not go out", name=name),
        "partMissing": _(
            "Hand %(number)s waits for %(names)s. Open the game on their phone, or enter it here.",
            number=number,
            names=names,
        ),
        "ownPartMissing": _("Hand %(number)s waits for your score.", number=number),
        "typeTotal": _("Type the total"),
        "askTotal": _("Points for %(name)s", name=name),
        "askCards": _("Cards that %(name)s holds", name=name),
        "askMelds": _("Cards that %(name)s laid", name=name),
        "askLaid": _("Did %(name)s lay the phase?", name=name),
        "askPhase": _("Which phase did %(name)s lay?", name=name),
        "toCome": _("To come: %(names)s", names=names),
        "ready": _("Ready to save"),
        "whoIsOut": _("Who went out?"),
        "outKey": _("%(name)s went out", name=name),
        "recap": _("Hand %(number)s: %(name)s went out.", number=number, name=name),
        "up": _("Moving up: %(names)s.", names=names),
        "stays": _("Staying: %(names)s.", names=names),
        "madeIt": _("You made it! Next:"),
        "onceMore": _("Once more:"),
        "youNeed": _("You need:"),
        "cleared": _("The hand is cleared."),
        "missing": _("Nothing is entered for this player yet."),
        "legal": _("The melds are legal."),
        "unlikely": _("%(points)s, not possible", points=points),
        "hand": _("Hand %(number)s", number=number),
        "deals": _("%(name)s deals", name=name),
        "save": _("Save hand"),
        "saving": _("Saving…"),
        "saved": _("Hand %(number)s is saved.", number=number),
        "over": _("That was the last phase."),
        "blocked": _("That needs a connection."),
        "unsaved": _("Not saved: %(scores)s", scores="{scores}"),
        "joinedSince": _("Joined since. If they did not play this hand, let them sit it out."),
        "waiting": _("Not saved yet: hand %(number)s waits on this phone.", number=number),
        "manyWaiting": _("Not saved yet: hands %(numbers)s wait on this phone.", numbers="{numbers}"),
        "offline": _("No connection. You can keep entering."),
        "correctionWaiting": _(
            "Not saved yet: the correction of hand %(number)s waits on this phone.", number=number
        ),
        "doubted": _("If that really happened, save it anyway."),
        "W": _("Wild"),
        "S": _("Skip"),
        "R": _("red %(number)s", number=number),
        "B": _("blue %(number)s", number=number),
        "G": _("green %(number)s", number=number),
        "Y": _("yellow %(number)s", number=number),
    }
    if limited:
        words |= {
            "otherOut": _(
                "Another phone says that %(name)s went out. If not, tell whoever keeps score.", name=name
            ),
            "areYou": _("Are you %(name)s? This phone will enter only that player's cards.", name=name),
            "back": _("Back"),
            "iAm": _("I am %(name)s", name=name),
            "partMissing": _(
                "Hand %(number)s waits for %(names)s. Open the game on their phone,"
                " or tell whoever keeps score.",
                number=number,
                names=names,
            ),
            "tellKeeper": _("Show this to whoever keeps score."),
            "limited": _("This phone may now enter only its own cards. Show this to whoever keeps score."),
        }
    words |= scores.pad_words() | progress_style(rules).pad_words()
    if is_purple():
        words["B"] = _("purple %(number)s", number=number)
    # On the phone alone, no answer means that Python is still waking.
    if not current_settings().reachable:
        words["offline"] = _("Still starting. You can keep entering.")
        words["blocked"] = _("Still starting. Try that again in a moment.")
    return words
