"""The questions that tables argue about, answered for one rule set.

A search may show an answer under any question, so each sentence is true by itself. None begins "Yes" or "No".
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..rules.phases import GroupKind, Phase
from ..rules.ruleset import Rules
from .translate import _
from .variants import progress_style, score_style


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


def winning(rules: Rules) -> list[Article]:
    text = score_style(rules).explained().winning
    keywords = _("winner won end game over lowest highest points second place")
    return [Article("winning", _("Who wins?"), text, keywords), _ties(rules)]


def _ties(rules: Rules) -> Article:
    title, keywords = _("What if there is a tie?"), _("tiebreak equal same points both two finish together")
    text, conventions = progress_style(rules).ties()
    return Article("ties", title, text, keywords, conventions)


def laying(rules: Rules) -> list[Article]:
    kinds = [[group.kind for group in phase.groups] for phase in rules.phases]
    same = Article(
        "same-sets",
        _("Can two sets be of the same number?"),
        [_("The sets of one phase may be of the same number.")],
        _("both twice identical different"),
    )
    wrap = Article(
        "wrap",
        _("Can a run go from 12 to 1?"),
        [_("A run starts no lower than 1 and stops at 12. It never goes round from 12 to 1.")],
        _("wrap around corner loop after 11 2"),
        [_("A run from 1 to 12 is full, and does not even take a Wild.")],
    )
    return [
        *([same] if any(phase.count(GroupKind.SET) > 1 for phase in kinds) else []),
        *([wrap] if any(kind.is_run for phase in kinds for kind in phase) else []),
        Article(
            "half",
            _("Can I lay half a phase?"),
            [_("You lay your whole phase at once. Until you hold all of it, you lay nothing.")],
            _("part partial piece one set only just other rest later whole once"),
        ),
        Article(
            "extra",
            _("Can I lay extra cards?"),
            [_("You may lay a group longer than your phase asks for. You may not lay an extra group.")],
            _("more longer bigger additional third another already set run need instead"),
        ),
        Article(
            "next-phase",
            _("Can I lay two phases in one hand?"),
            [_("You lay at most one phase in a hand, and start your next phase with the next deal.")],
            _("next start same second multiple"),
        ),
        _missed(rules),
        Article(
            "order",
            _("Must the phases be played in order?"),
            [progress_style(rules).order()],
            _("choose pick jump ahead any different"),
        ),
    ]


def _missed(rules: Rules) -> Article:
    text = [*progress_style(rules).missed(), *score_style(rules).explained().missed]
    keywords = _("miss fail finish complete make get stay stuck repeat again advance move up next")
    return Article("missed", _("What if I do not lay my phase?"), text, keywords)


def hitting(rules: Rules) -> list[Article]:
    if not rules.must_discard:
        out = [_("You are out when your last card is gone, whether you hit it or discard it.")]
    elif rules.floating:
        out = [
            _("If you hit your last card you float: you are not out until you can discard."),
            _("If someone else goes out first, you have still laid your phase and score 0."),
        ]
    else:
        out = [_("Your last card must be a discard, so keep one back.")]
    return [
        Article(
            "hit",
            _("When may I hit?"),
            [_("You may hit on your own turn, once your phase is down, even in the turn that you lay it.")],
            _("before after same turn laid start mean play other"),
        ),
        Article(
            "hit-where",
            _("Where may I hit?"),
            [
                _("You may hit on anyone's groups, as many cards as fit."),
                _("A set takes its number, a colour group its colour, a run the next number at either end."),
            ],
            _("other own someone opponent many several set run end front extend play"),
        ),
        Article(
            "steal",
            _("Can a phase be stolen?"),
            [_("What is laid stays with its owner. Others can only hit on it.")],
            _("steal take rearrange"),
        ),
        Article(
            "going-out",
            _("Can I go out without a discard?"),
            out,
            _("last final all card nothing left need must float"),
            house=rules.must_discard,
        ),
        Article(
            "last-turn",
            _("Do the others get a last turn?"),
            [_("When someone goes out, the hand ends at once. Nobody gets another turn.")],
            _("final one more another chance after go out everyone"),
        ),
    ]


def wilds(rules: Rules) -> list[Article]:
    if rules.natural_per_group:
        limit = [_("You may use any number of Wilds, as long as every group has one natural card.")]
        conventions = []
    else:
        limit = [
            _("You may use any number of Wilds, as long as the phase as a whole has one natural card."),
            _("Many tables want a natural card in every group. That is a house rule, and it is off here."),
        ]
        conventions = [_("A group of Wilds alone becomes whatever is first hit on it.")]
    return [
        Article(
            "wild",
            _("What is a Wild?"),
            [_("A Wild stands for any number and any colour. A colour printed on it means nothing.")],
            _("work mean colour"),
        ),
        Article(
            "wild-limit",
            _("How many Wilds may I use?"),
            limit,
            _("limit all whole phase only maximum more than two three natural real set run"),
            conventions,
            house=rules.natural_per_group,
        ),
        Article(
            "wild-swap",
            _("Can I swap a Wild on the table?"),
            [
                _("Once laid, a Wild keeps its place and its meaning until the hand ends."),
                _("When you hit a Wild on a run, you choose the end that it goes on."),
            ],
            _("replace exchange trade switch take back steal move reuse change run"),
        ),
    ]


def skips(rules: Rules) -> list[Article]:
    # People ask whether a Skip counts for its colour.
    coloured = [phase for phase in rules.phases if any(group.kind.one_colour for group in phase.groups)]
    named = [_("Phase %(number)s", number=phase.number) for phase in coloured]
    return [
        Article(
            "skips",
            _("How does a Skip work?"),
            [_("You play a Skip as your discard and name a player, who loses their next turn.")],
            _("who choose anyone next player play miss"),
        ),
        Article(
            "skip-twice",
            _("Can someone be skipped twice?"),
            [
                _("A skipped player must have a normal turn before they are skipped again."),
                _("Older rule sheets say instead: one Skip for each player each time round the table."),
            ],
            _("row same player again already double two times"),
        ),
        Article(
            "skip-self",
            _("Can I skip myself?"),
            [],
            _("yourself themselves self"),
            [_("You cannot skip yourself.")],
        ),
        Article(
            "skip-in-phase",
            _("Can a Skip be part of a phase?"),
            [_("A Skip is never part of a group, not even of a colour group.")],
            " ".join([_("use count colour set run hit"), *named]),
        ),
        Article(
            "out-with-skip",
            _("Can I go out with a Skip?"),
            [],
            _("last final card end hand discard"),
            [_("A Skip may be your last discard, and you go out with it.")],
        ),
    ]


def piles() -> list[Article]:
    return [
        Article(
            "discards",
            _("What may I take from the discard pile?"),
            [_("You may draw the top card of the discard pile, even a Wild, but never a Skip.")],
            _("pick up draw top under whole Wild Skip"),
        ),
        Article(
            "first-card",
            _("What if the first card is a Skip or a Wild?"),
            [_("A Skip turned up at the start costs the first player their turn. A Wild is theirs to take.")],
            _("turned flipped over up start beginning"),
        ),
        Article(
            "empty-pile",
            _("What if the draw pile runs out?"),
            [],
            _("empty deck ran gone more left cards reshuffle"),
            [_("When the draw pile runs out, leave the top discard and shuffle the rest into a new one.")],
        ),
    ]


def mistakes(rules: Rules) -> list[Article]:
    size = rules.hand_size
    return [
        Article(
            "misdeal",
            _("What if there is a misdeal?"),
            [],
            " ".join(
                [_("deal wrong mistake too many few short only got cards redeal"), f"{size - 1} {size + 1}"]
            ),
            [
                _("A misdeal that is noticed before anyone has drawn is dealt again by the same dealer."),
                _("If it is noticed later, play on and count the cards held."),
            ],
        ),
        Article(
            "wrong-lay",
            _("What if a phase was laid wrongly?"),
            [],
            _("wrong mistake accident illegal invalid incorrect noticed gap cheat"),
            [
                _(
                    "A phase that was laid wrongly goes back into its player's hand, with any cards that they"
                    " hit. They have not laid."
                )
            ],
        ),
    ]


def head_start(rules: Rules) -> Article:
    conventions = [_("Anyone may start on a later phase, if the table agrees.")]
    conventions += score_style(rules).explained().head_start
    keywords = _("head start kid young year old later phase join bonus")
    return Article("head-start", _("Can a child get a handicap?"), [], keywords, conventions)
