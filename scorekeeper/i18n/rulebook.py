"""The chapters of the rules page, and a tip for any phase."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..models import RuleSet
from ..rules.cards import NUMBERS
from ..rules.editions import PRINTED
from ..rules.phases import GroupKind, Phase
from ..rules.problems import N_
from ..rules.ruleset import HOUSE_NUMBERS, Rules
from . import disputes
from .cards import phase_words
from .disputes import Article
from .referee import kind_name
from .rulesets import edition_name, edition_notes
from .translate import _, labelled, ngettext
from .variants import progress_style, score_style

_PHASE_TIPS = {
    "set3+set3": N_("Keep every pair until two of them have grown. Throw high singles first."),
    "set3+run4": N_("A card may suit the set or the run. Do not decide until you can lay."),
    "set4+run4": N_("Save Wilds for the set. A run that is open at both ends fills far more easily."),
    "set4+set4": N_("Watch the discards, and drop a number that someone else is collecting."),
    "set5+set2": N_("Pairs come by themselves. Put all your effort, and your Wilds, into the five."),
    "set5+set3": N_("Collect two or three numbers, and let the draw decide which becomes the five."),
}
_KIND_TIPS = {
    GroupKind.SET: N_("Keep your pairs, and give the Wilds to the largest set."),
    GroupKind.RUN: N_("Middle numbers fit more runs than 1 and 12 do."),
    GroupKind.COLOR: N_("Pick your longest colour early. Numbers do not matter, so throw the costly cards."),
    GroupKind.COLORRUN: N_("Very few cards fit a run in one colour, so save your Wilds for it."),
    GroupKind.COLORSET: N_("A deck has each card only twice, so keep every Wild for the set in one colour."),
    GroupKind.EVENODD: N_("Count your evens and your odds, and follow the larger side. Repeats are fine."),
    GroupKind.COLOREVENODD: N_("Few cards fit, so build on the colour and side of which you hold most."),
}
#: Even a short group of these kinds is the hard part of its phase.
_HARD_KINDS = (GroupKind.COLORSET, GroupKind.COLORRUN, GroupKind.COLOREVENODD)


def tip(phase: Phase) -> str:
    """Return advice on collecting the phase: its own if it has any, else that of its hardest group."""
    if str(phase) in _PHASE_TIPS:
        return _(_PHASE_TIPS[str(phase)])
    largest = max(phase.groups, key=lambda group: group.size)
    if largest.kind.is_run and largest.size > len(NUMBERS) // 2:
        first, last = len(NUMBERS) + 1 - largest.size, largest.size
        return _(
            "Every run of %(size)s covers %(first)s to %(last)s. Keep one of each, and throw your doubles.",
            size=largest.size,
            first=first,
            last=last,
        )
    cards = Counter(group.kind for group in phase.groups for _place in range(group.size))
    hard = [kind for kind in _HARD_KINDS if kind in cards]
    return _(_KIND_TIPS[hard[0] if hard else cards.most_common(1)[0][0]])


_KIND_MEANINGS = {
    GroupKind.COLORRUN: N_("Numbers in a row, all in one colour."),
    GroupKind.COLORSET: N_("Cards of one number, all in one colour."),
    GroupKind.EVENODD: N_("All even numbers or all odd ones, in any colours."),
    GroupKind.COLOREVENODD: N_("All even numbers or all odd ones, in one colour."),
}


class Chapter(NamedTuple):
    key: str
    title: str
    entries: list[Article]


def chapters(rules: Rules, own: Sequence[RuleSet] = ()) -> list[Chapter]:
    """Return the chapters of the rules page that have something to say for these rules.

    `own` are the rule sets whose rules in the family's own words apply.
    """
    found = [
        Chapter("edition", _("Edition"), _edition(rules)),
        Chapter("play", _("How to play"), [*_how_to_play(rules), *disputes.winning(rules)]),
        Chapter("own", _("Our own rules"), _house_rules(rules, own)),
        Chapter("laying", _("Laying"), [*_groups(rules), *disputes.laying(rules)]),
        Chapter("hitting", _("Hitting and going out"), disputes.hitting(rules)),
        Chapter("special", _("Wilds and Skips"), [*disputes.wilds(rules), *disputes.skips(rules)]),
        Chapter("points", _("Points"), [*_values(rules), disputes.head_start(rules)]),
        Chapter("piles", _("Deck and piles"), [_deck(rules), *disputes.piles()]),
        Chapter("mistakes", _("Mistakes"), disputes.mistakes(rules)),
        Chapter("phases", _("Odds and tips"), [*map(_phase, rules.phases)]),
    ]
    return [
        Chapter(key, title, [_with_house_numbers(article, rules) for article in articles])
        for key, title, articles in found
        if articles
    ]


def stop_words() -> str:
    # Translators: words of a question that a search should pass over. Give your language's own.
    return _(
        "a an the i me you we he she they my your his her their our it its is are was be been do does did can"
        " could may to of on in at as for from with and or if that this there what how when happens have has"
        " had s t allowed ok rule"
    )


def synonyms() -> list[str]:
    """Return lists of words that a search takes for one another."""
    # Translators: give your language's own. A semicolon ends each list.
    return _(
        "wild joker wildcard; colour color suit red blue green yellow; hand round; lay laid put meld down;"
        " hit add build; go went goes; discard throw threw thrown toss; deal dealt dealer; points score;"
        " player person people; someone somebody anyone; not don didn doesn cannot never; run straight"
        " sequence; take took grab"
    ).split(";")


def _with_house_numbers(article: Article, rules: Rules) -> Article:
    """Return the article with the meaning of each house rule that bears on it."""
    meanings = [
        _(option.meaning, count=count)
        for name, option in HOUSE_NUMBERS.items()
        if option.article == article.key and (count := getattr(rules, name))
    ]
    return replace(article, text=[*article.text, *meanings])


def _house_rules(rules: Rules, own: Sequence[RuleSet]) -> list[Article]:
    """Return an article for each house rule with a number, and for each line in the family's own words."""
    numbers = [
        Article(name, _(option.label), [_(option.meaning, count=count)], "", house=True)
        for name, option in HOUSE_NUMBERS.items()
        if (count := getattr(rules, name))
    ]
    lines = [(each.name, line) for each in own for line in each.own_rules.splitlines() if line]
    # A line has no title of its own, so all its words count as keywords.
    return numbers + [
        Article(f"own-{number}", name, [line], line, house=True)
        for number, (name, line) in enumerate(lines, 1)
    ]


def _edition(rules: Rules) -> list[Article]:
    if not (details := PRINTED[rules.edition].details):
        notes = edition_notes(rules.edition)
        return [Article("edition", edition_name(rules.edition), notes, "")] if notes else []
    text = [
        *map(_, details),
        _(
            "Where a fact is not known, this page and the odds go by the classic game. Check them against the"
            " sheet in your box, and change the rules if it differs."
        ),
        _("Enter this edition's special wild cards as the card they stand for."),
    ]
    return [Article("edition", edition_name(rules.edition), text, _("edition unknown box sheet"))]


def _phase(phase: Phase) -> Article:
    keywords = _("odds chance dealt tip")
    return Article(f"phase-{phase.number}", phase_words(phase), [tip(phase)], keywords, phase=phase)


def _groups(rules: Rules) -> list[Article]:
    """Return an article on each kind of group that these rules use."""
    used = {group.kind for phase in rules.phases for group in phase.groups}
    usual = {
        GroupKind.SET: Article(
            "set",
            _("What is a set?"),
            [_("A set is cards of one number. Their colours do not matter.")],
            _("same different colour match matter mean kind"),
        ),
        GroupKind.RUN: Article(
            "run",
            _("What is a run?"),
            [_("A run is numbers in a row, such as 4, 5, 6, 7. Their colours do not matter.")],
            _("same different one colour match matter mean count consecutive"),
        ),
        GroupKind.COLOR: Article(
            "colour",
            _("What is a colour group?"),
            [_("A colour group is cards of one colour. Their numbers do not matter, and may repeat.")],
            _("one 7 mean numbers order"),
        ),
    }
    found = [article for kind, article in usual.items() if kind in used]
    if rare := [
        labelled(kind_name(kind), _(words)) for kind, words in _KIND_MEANINGS.items() if kind in used
    ]:
        found.append(Article("groups", _("What the groups are"), rare, _("even odd mean")))
    return found


def _deck(rules: Rules) -> Article:
    text = [
        ngettext("You play with one deck.", "You play with %(num)s decks shuffled together.", rules.decks)
    ]
    if rules.doubts_counts:
        text += [
            _("A deck has 108 cards: 1 to 12 twice in each of four colours, 8 Wilds and 4 Skips."),
            _("One deck is for 2 to 6 players."),
        ]
    return Article("deck", _("What is in the deck?"), text, _("many Wilds Skips players play total box"))


def _how_to_play(rules: Rules) -> list[Article]:
    aim = [
        _("A phase is a pattern of cards to collect, such as two sets of three."),
        _("In each hand you try to lay your phase on the table, and then to get rid of your other cards."),
    ]
    deal = _(
        "Deal %(count)s cards each, and turn one up to start the discard pile. The player on the dealer's"
        " left starts, and play goes clockwise.",
        count=rules.hand_size,
    )
    steps = [
        _("Draw one card, from the draw pile or the top of the discards."),
        _("Lay your phase if you hold all of it. You lay once in a hand."),
        _("Hit, if your phase is down: add cards to any group on the table."),
        _("Discard one card."),
    ]
    ending = [
        score_style(rules).explained().ending,
        progress_style(rules).advancing(),
        _("The deal passes to the left."),
    ]
    return [
        Article("aim", _("The aim"), aim, _("play goal object basics explain")),
        Article("deal", _("The deal"), [deal], _("who go start first many cards each get direction shuffle")),
        Article("steps", _("Your turn"), steps, _("draw pass must every same before lay discard")),
        Article("ending", _("The end of a hand"), ending, _("over who next deal rotate")),
    ]


def _values(rules: Rules) -> list[Article]:
    if not (text := [*score_style(rules).explained().values]):
        return []
    if not rules.deck_known:
        text.append(_("Check these values against the sheet in your box."))
    keywords = _("points value worth much many count cards left leftover penalty Wild Skip")
    return [Article("values", _("Points for the cards left"), text, keywords)]
