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
from tests.support.forms import send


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
    assert "Convention When the draw pile runs out, leave the top discard" in page
    assert "Convention A run from 1 to 12 is full" in page
    assert "Not known" not in page


@pytest.mark.parametrize(
    ("rules", "says", "never"),
    [
        ({"phases": [1, 3, 5]}, "The first to lay Phase 5", "Run of 7"),
        ({"progress": "everyone_advances"}, "Convention Players level on the lowest total share", "replay"),
        ({"progress": "any_order"}, "Convention Each replays the phase", "first to lay Phase"),
        (
            {"natural_per_group": True},
            "House rule You may use any number of Wilds, as long as every",
            "off here",
        ),
        ({"must_discard": True}, "Your last card must be a discard", "you float"),
        ({"out_bonus": 20}, "Whoever goes out has 20 points taken off", "After try"),
        ({"max_tries": 3}, "After try 3 at a phase you move up", "taken off"),
        ({"floating": True}, "you float", "keep one back"),
        ({"values": {"low": "face", "wild": 50}}, "1–9 its number 10+ 10 S 15 W 50", "W 25"),
        ({"decks": 2, "hand_size": 11}, "Deal 11 cards each", "18.28%"),
        ({"edition": "masters"}, "whether saved cards score", "108 cards"),
        ({"edition": "master_de"}, "S 20 W 20", "108 cards"),
        ({"edition": "flip"}, "Not known: the card values and the deck.", "108 cards"),
        ({"phases": ["colorrun3+set2+evenodd4"]}, "dealt, estimated", "Can two sets"),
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
        ("skipped twice", "skip-twice"),
        ("how much is a wild worth", "values"),
        ("wra", "wrap"),
    ],
)
def test_search_puts_the_answer_first(stranger, query, first):
    assert entries(stranger.get("/rules", query_string={"q": query}))[0] == first


@pytest.mark.parametrize(("column", "language"), [(1, "en"), (2, "de"), (3, "es"), (4, "fr")])
def test_forty_questions_in_each_language_get_their_answer_first(stranger, column, language):
    lines = Path(__file__).with_name("questions.tsv").read_text("utf-8").splitlines()[1:]
    wanted = {row[column]: row[:1] for row in (line.split("\t") for line in lines)}
    headers = {"Accept-Language": language}
    found = {q: entries(stranger.get("/rules", query_string={"q": q}, headers=headers))[:1] for q in wanted}
    assert (found, len(found)) == (wanted, 40)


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


def test_the_page_begins_with_how_to_play_and_ends_with_the_odds(stranger):
    page = stranger.get("/rules")
    assert (entries(page)[0], entries(page)[-10:]) == ("aim", [f"phase-{n}" for n in range(1, 11)])
    assert words(page).index("1 2 sets of 3 2 Set of 3 + run of 4") < words(page).index("Your turn")


@pytest.mark.parametrize("language", ["en", "de", "es", "fr"])
def test_no_answer_is_a_bare_yes_or_no(stranger, language):
    page = stranger.get("/rules?changes=classic&floating=1", headers={"Accept-Language": language})
    assert re.findall(r"> ?(?:Yes|No|Ja|Nein|Sí|Oui|Non)[.,] .*", page.text) == []


def test_a_phase_is_found_by_its_number_and_not_by_its_groups(stranger):
    found = entries(stranger.get("/rules", query_string={"q": "can a run of 7 or a set of 4 have 2 wilds"}))
    assert [key for key in found if key.startswith("phase-")] == []


def test_a_familys_own_words_are_shown_and_searched_wherever_its_rules_are_played(app, api, member):
    own = "The youngest goes first.\r\n<b>No phones</b> at the table"
    send(member, member.get("/rule-sets/new"), name="Sundays", is_default="y", own_rules=own)
    game = api.start(phases=[1, 2, 3])
    guest = Visitor(app, api.game_link(game, "view"))
    for browser, path in (member, "/rules"), (guest, f"/games/{game['id']}/rules"):
        assert "Sundays House rule The youngest goes first." in words(browser.get(path))
        assert "&lt;b&gt;No phones" in browser.get(path).text
        assert "own-1" in entries(browser.get(f"{path}?q=who+goes+first"))[:2]
        assert entries(browser.get(f"{path}?q=phones+allowed")) == ["own-2"]
    assert "youngest" not in Visitor(app).get("/rules").text


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("can I swap a wild", "a Wild keeps its place"),
        ("misdeal", "dealt again by the same dealer"),
        ("7 7 sevn", "“sevn” is not a card"),
        ("7 7 blue skip", "Skip"),
    ],
)
def test_the_referee_answers_a_question_from_the_rules(stranger, said, shown):
    stranger.get("/referee")
    page = words(stranger.post("/referee", {"said": said}))
    assert shown in page
    assert ("is not a card" in page) == ("sevn" in said)


@pytest.mark.parametrize(("cards", "fits"), [("7 5", True), ("W 7 6", True), ("7 6", False), ("7 S", False)])
def test_hits_are_tried_on_all_groups_at_once(stranger, cards, fits):
    stranger.get("/referee")
    page = stranger.post("/referee", {"ask": "hit", "said": cards, "groups_said": "7 7 7 + 1 2 3 4"})
    assert ("Yes, " in words(page)) == fits


def test_a_search_without_an_answer_says_so_as_text(stranger):
    page = stranger.get("/rules", query_string={"q": "<xyzzy>"})
    assert entries(page) == []
    assert "Nothing about “&lt;xyzzy&gt;”" in page.text
