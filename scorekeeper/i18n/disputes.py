"""The questions that tables argue about, answered for one rule set."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..rules.phases import GroupKind, Phase
from ..rules.ruleset import Rules
from .translate import _


@dataclass(frozen=True)
class Article:
    """One item of the rules page."""

    key: str
    title: str
    text: Sequence[str]
    #: What else people might search for.
    keywords: str
    #: Rulings where the printed rules are silent.
    conventions: Sequence[str] = ()
    #: The answer is this table's house rule.
    house: bool = False
    #: The phase that the article is about, to draw an example of.
    phase: Phase | None = None


def disputes(rules: Rules) -> list[Article]:
    """Return an article for each dispute that can come up under these rules."""
    return [
        _winning(rules),
        _ties(rules),
        *_wilds(rules),
        *_laying(rules),
        *_going_out(rules),
        *_piles(rules),
        _head_start(rules),
    ]


def _winning(rules: Rules) -> Article:
    if rules.progress.ranks_by_points:
        text = [_("The lowest total after the last hand. Phases laid do not affect the ranks.")]
    else:
        text = [
            _("The first to complete every phase, whatever their points. They need not go out.")
            if rules.progress.players_choose
            else _(
                "The first to lay Phase %(number)s, whatever their points. They need not go out.",
                number=rules.phases[-1].number,
            ),
            _("That hand is played to its end. If several finish in it, the lowest total among them wins."),
            _("The others rank by phases completed, then by fewer points."),
        ]
    if not rules.keep_points:
        text = [_("The first to complete every phase. The others rank by phases completed.")]
    return Article("winning", _("Who wins?"), text, _("winner end game score"))


def _ties(rules: Rules) -> Article:
    title, keywords = _("What if there is a tie?"), _("tie-break tiebreak equal same score")
    if rules.progress.ranks_by_points:
        return Article("ties", title, [], keywords, [_("Players level on the lowest total share the win.")])
    conventions = [_("The replay scores no points, and is dealt again if nobody goes out.")]
    if rules.progress.players_choose:
        replay = _("Finishers level on the lowest total play one more hand, without the others.")
        conventions.insert(0, _("Each replays the phase that they finished with."))
    else:
        replay = _(
            "Finishers level on the lowest total replay Phase %(number)s, without the others.",
            number=rules.phases[-1].number,
        )
    if not rules.keep_points:
        replay = _("All who finish in the same hand play their last phase again, without the others.")
    if rules.edition == "ravensburger":
        conventions.insert(0, _("This edition's sheet prints no tie-break, so the classic one is used."))
    text = [replay, _("The first to go out wins. The table may agree to share the win instead.")]
    return Article("ties", title, text, keywords, conventions)


def _head_start(rules: Rules) -> Article:
    conventions = [_("Yes. Anyone may start on a later phase, if the table agrees.")]
    if rules.keep_points:
        conventions.append(
            _("Points to start with, a bonus and a penalty all count in the total, and so for the winner.")
        )
    return Article("head-start", _("Can a child get a handicap?"), [], _("head bonus penalty"), conventions)


def _wilds(rules: Rules) -> list[Article]:
    if rules.natural_per_group:
        limit, conventions = [_("As many as you like, as long as every group has one natural card.")], []
    else:
        limit = [
            _("As many as you like, as long as the phase as a whole has one natural card."),
            _("Many tables want a natural card in every group. That is a house rule, and it is off here."),
        ]
        conventions = [_("A group of Wilds alone becomes whatever is first hit on it.")]
    swap = [
        _("No. Once laid, a Wild keeps its place and its meaning until the hand ends."),
        _("When you hit a Wild on a run, you choose the end that it goes on."),
    ]
    return [
        Article(
            "wild-limit",
            _("How many Wilds may I use?"),
            limit,
            _("joker limit all only maximum"),
            conventions,
            house=rules.natural_per_group,
        ),
        Article("wild-swap", _("Can I swap a Wild on the table?"), swap, _("joker replace take steal move")),
    ]


def _laying(rules: Rules) -> list[Article]:
    kinds = [[group.kind for group in phase.groups] for phase in rules.phases]
    same = Article(
        "same-sets",
        _("Can two sets be of the same number?"),
        [_("Yes. Nothing says that the sets of a phase must differ.")],
        _("twice identical"),
    )
    wrap = Article(
        "wrap",
        _("Can a run go from 12 to 1?"),
        [_("No. Runs start no lower than 1 and stop at 12.")],
        _("wrap around corner"),
        [_("A run from 1 to 12 is full, and does not even take a Wild.")],
    )
    extra = [
        _("Yes, if they fit the groups of your phase. You may not lay an extra group."),
        _("A longer group earns nothing more, and you never start your next phase in the same hand."),
    ]
    hit = [
        _("On your own turn, once your phase is down. The turn in which you lay it counts."),
        _("Hit on anyone's groups, as many cards as fit. A run grows at either end, one number at a time."),
    ]
    steal = [_("No. What is laid stays with its owner; others can only hit on it.")]
    return [
        *([same] if any(phase.count(GroupKind.SET) > 1 for phase in kinds) else []),
        *([wrap] if any(kind.is_run for phase in kinds for kind in phase) else []),
        Article("extra", _("Can I lay extra cards?"), extra, _("more longer additional")),
        Article("hit", _("When may I hit?"), hit, _("hitting add play off")),
        Article("steal", _("Can a phase be stolen?"), steal, _("steal take")),
    ]


def _going_out(rules: Rules) -> list[Article]:
    if not rules.must_discard:
        text = [_("Yes. You are out when your last card is gone, whether you hit it or discard it.")]
    elif rules.floating:
        text = [
            _("No. If you hit your last card you float: you are not out until you can discard."),
            _("If someone else goes out first, you have still laid your phase and score 0."),
        ]
    else:
        text = [_("No. Your last card must be a discard, so keep one back.")]
    title, keywords = _("Can I go out without a discard?"), _("going last card float floating")
    last_turn = [_("No. The hand ends at once for everyone.")]
    return [
        Article("going-out", title, text, keywords, house=rules.must_discard),
        Article("last-turn", _("Do the others get a last turn?"), last_turn, _("final after going out")),
    ]


def _piles(rules: Rules) -> list[Article]:
    # People ask whether a Skip counts for its colour.
    coloured = [phase for phase in rules.phases if any(group.kind.one_colour for group in phase.groups)]
    keywords = [
        _("twice row miss pick up"),
        *(_("Phase %(number)s", number=each.number) for each in coloured),
    ]
    skips = [
        _("Play it as your discard and name a player, who loses their next turn."),
        _(
            "They must have a normal turn before they are skipped again. Older rule sheets say instead: one"
            " Skip for each player each time round the table."
        ),
        _("Nobody may draw a Skip from the discards, and it is never part of a group, even one of a colour."),
    ]
    first = [_("A Skip costs the first player their turn. A Wild is theirs to take.")]
    empty = [_("Leave the top discard, and shuffle the rest into a new draw pile.")]
    return [
        Article("skips", _("How does a Skip work?"), skips, " ".join(keywords)),
        Article(
            "first-card", _("What if the first card is a Skip or a Wild?"), first, _("turned up start joker")
        ),
        Article("empty-pile", _("What if the draw pile runs out?"), [], _("empty deck reshuffle"), empty),
    ]
