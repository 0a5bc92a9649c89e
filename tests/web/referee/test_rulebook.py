import random
import re
from pathlib import Path

import pytest

from scorekeeper.i18n.referee import how_often
from scorekeeper.i18n.rulebook import tip
from scorekeeper.rules.editions import CLASSIC, EDITIONS
from scorekeeper.rules.melds import check_meld
from scorekeeper.rules.phases import Group, GroupKind, Phase
from scorekeeper.rules.referee import Odds
from scorekeeper.web.cards import example
from tests.support.clients import Visitor, words


def entries(response):
    return re.findall(r'<article[^>]* id="rule-([^"]+)"', response.text)


def random_phase(rng):
    sizes = [2] * rng.randint(1, 5)
    for _ in range(rng.randint(0, 12 - sum(sizes))):
        sizes[rng.randrange(len(sizes))] += 1
    kinds = rng.sample(list(GroupKind), rng.randint(1, 3))
    return Phase(rng.randint(1, 30), tuple(Group(rng.choice(kinds), size) for size in sizes))


def test_every_phase_has_a_legal_example_and_a_tip(app):
    rng = random.Random(10)
    printed = [phase for rules in EDITIONS.values() for phase in rules.phases]
    with app.test_request_context():
        phases = [random_phase(rng) for _ in range(400)]
        # One deck cannot make these two, so they are refused.
        for phase in printed + [each for each in phases if str(each) not in ("colorset11", "colorset12")]:
            groups = [list(group.cards) for group in example(phase)]
            assert [len(cards) for cards in groups] == [group.size for group in phase.groups]
            assert check_meld(phase, groups, CLASSIC).legal, phase
            assert tip(phase)
        assert "covers 4 to 9" in tip(CLASSIC.phase(6))


def test_the_classic_page_has_the_exact_odds_and_marks_conventions(stranger):
    page = words(stranger.get("/rules"))
    assert re.findall(r"([\d.]+)% dealt", page) == [
        "18.28", "29.81", "5.34", "15.57", "6.49", "1.99", "0.332", "2.77", "3.11", "0.352",
    ]  # fmt: skip
    assert "Convention Leave the top discard" in page
    assert "Convention A run from 1 to 12 is full" in page
    assert "Not known" not in page


@pytest.mark.parametrize(
    ("rules", "says", "never"),
    [
        ({"phases": [1, 3, 5]}, "The first to lay Phase 5", "Run of 7"),
        ({"progress": "everyone_advances"}, "Convention Players level on the lowest total share", "replay"),
        ({"progress": "any_order"}, "Convention Each replays the phase", "first to lay Phase"),
        ({"natural_per_group": True}, "House rule As many as you like, as long as every group", "off here"),
        ({"must_discard": True}, "Your last card must be a discard", "you float"),
        ({"floating": True}, "you float", "keep one back"),
        ({"values": {"low": "face", "wild": 50}}, "1–9 its number 10+ 10 S 15 W 50", "W 25"),
        ({"decks": 2, "hand_size": 11}, "Deal 11 cards each", "18.28%"),
        ({"edition": "masters"}, "whether saved cards score", "108 cards"),
        ({"edition": "master_de"}, "S 20 W 20", "108 cards"),
        ({"edition": "flip"}, "Not known: the card values and the deck.", "108 cards"),
        ({"phases": ["colorrun3+set2+evenodd4"]}, "dealt, estimated", "two sets"),
    ],
)
def test_the_page_follows_the_games_rules(app, api, rules, says, never):
    game = api.start(**rules)
    viewer = Visitor(app, api.game_link(game, "view"))
    opened = viewer.get(f"/games/{game['id']}/rules")
    later = re.findall(r'hx-get="([^"]*/odds/[^"]*)"', opened.text)
    page = " ".join(map(words, [opened, *map(viewer.get, later)]))
    assert says in page
    assert never not in page


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("can I replace a joker?", "wild-swap"),
        ("TIES", "ties"),
        ("who wins", "winning"),
        ("phase 8", "phase-8"),
        ("empty draw pile", "empty-pile"),
        ("go out without discarding", "going-out"),
        ("skipped twice", "skips"),
        ("how much is a wild worth", "values"),
        ("wra", "wrap"),
    ],
)
def test_search_puts_the_answer_first(stranger, query, first):
    assert entries(stranger.get("/rules", query_string={"q": query}))[0] == first


@pytest.mark.parametrize(("column", "language"), [(1, "en"), (2, "de"), (3, "es"), (4, "fr")])
def test_thirty_questions_in_each_language_get_their_answer_first(stranger, column, language):
    lines = Path(__file__).with_name("questions.tsv").read_text("utf-8").splitlines()[1:]
    wanted = {row[column]: row[:1] for row in (line.split("\t") for line in lines)}
    headers = {"Accept-Language": language}
    found = {q: entries(stranger.get("/rules", query_string={"q": q}, headers=headers))[:1] for q in wanted}
    assert (found, len(found)) == (wanted, 30)


@pytest.mark.parametrize(
    ("odds", "said"),
    [
        (Odds(0.1828), "about 1 deal in 5"),
        (Odds(0.00332), "about 1 deal in 300"),
        (Odds(0.0000812), "about 1 deal in 12,000"),
        (Odds(0.72), "about 7 deals in 10"),
        (Odds(0.97), "nearly every deal"),
        (Odds(0.0, exact=False, margin=0.001), "less than 1 deal in 1,000"),
        (Odds(0.0), "never dealt"),
    ],
)
def test_odds_are_said_in_deals(app, odds, said):
    with app.test_request_context():
        assert how_often(odds) == said


def test_the_page_opens_with_the_list_of_phases(stranger):
    page = words(stranger.get("/rules"))
    assert page.index("1 2 sets of 3 2 Set of 3 + run of 4 3 Set of 4") < page.index("about 1 deal in 5")


def test_a_search_without_an_answer_says_so_as_text(stranger):
    page = stranger.get("/rules", query_string={"q": "<xyzzy>"})
    assert entries(page) == []
    assert "Nothing about “&lt;xyzzy&gt;”" in page.text
