"""The referee's answers, asked for as its script and as a plain form ask."""

import html
import json
import random
import re

import pytest
from sqlalchemy import event

from scorekeeper.games.rule_sets import save_rule_set
from scorekeeper.models import Family, db
from scorekeeper.rules.cards import WILD, natural
from scorekeeper.rules.options import read_rules
from scorekeeper.web.referee.context import context_alone
from scorekeeper.web.referee.question import spread_of
from tests.support.clients import Visitor, words

HTMX = {"HX-Request": "true"}


def ask(visitor, cards="", at="/referee", **fields):
    """The state for the page's script, with the parts of the page that change, and the verdict's `text`."""
    answer = visitor.post(at, {"card": cards.split(), **fields}, headers=HTMX)
    assert answer.status_code == 200, answer.text
    verdict, state, parts = re.split(r"<i id=\"answer\" hidden data-state='(.*?)'></i>", answer.text)
    found = json.loads(state) | dict(re.findall(r'(?s)hx-target="#(\w+)"[^>]*>(.*?)</hx-partial>', parts))
    return found | {
        "verdict": verdict,
        "text": " ".join(html.unescape(re.sub(r"<[^>]*>", " ", verdict)).split()),
    }


def at_table(game):
    return f"/games/{game['id']}/referee"


def record(visitor, game, melds, seat=0, after=0, **fields):
    data = {"seat": seat, "after": after, "melds": melds, **fields}
    return visitor.post(f"{at_table(game)}/melds", data, follow_redirects=False)


@pytest.mark.parametrize(
    ("phase", "cards", "says", "faults"),
    [
        (2, "4 9 4 W 8 4 11", "Legal: Phase 2", []),
        (1, "7 7 7 9 9", "Not yet The second set needs one more 9.", []),
        (4, "9 10 11 12 1 2 W", "Not legal Runs stop at 12 and don't wrap to 1.", [4, 5]),
        (1, "7 7 7 + 9 9 S 9", "A Skip is never part of a group.", [5]),
        (1, "5 5 5 + W W W", "house rule asks for a natural card in every group", []),
        (6, "1 2 3 4 5 6 7 8", "These cards would make Phases 4 and 5.", []),
        (4, "1 2 3 4 5 6 7 8", "Long enough for Phase 5 too, but it earns only this phase.", []),
        (1, "R7 R7 R7 9 9 9", "With 2 decks this would be legal.", [0, 1, 2]),
        ("colorrun3+set2+evenodd4", "B1 B2 W 5 5 2 4 8 8", "Legal", []),
    ],
)
def test_a_meld_is_judged_and_its_faults_marked(stranger, phase, cards, says, faults):
    answer = ask(stranger, cards, phase=phase)
    assert says in answer["text"]
    assert answer["faults"] == faults


def test_wilds_show_what_they_stand_for(stranger):
    def meanings(phase, cards):
        return re.findall(r'"Wild as ([^"]+)"', ask(stranger, cards, phase=phase)["verdict"])

    assert meanings(2, "4 4 W 8 9 W 11") == ["4", "10"]
    assert meanings(8, "B1 B3 B3 B7 B9 B10 W") == ["blue"]
    assert meanings("colorrun3+evenodd3", "R1 W R3 5 7 W") == ["red 2", "odd"]
    assert meanings(4, "9 10 11 12 1 2 W") == []


def test_colours_are_offered_and_asked_for_only_where_they_matter(stranger):
    assert not ask(stranger, "1 2", phase=4)["colours"]
    whole = ask(stranger, "1 3 3 7 9 10 W", phase=8)
    assert (whole["colours"], whole["asked"], whole["faults"]) == (True, [[0, 1, 2, 3, 4, 5]], [])
    assert ask(stranger, "9 9 9 1 2 3 4", phase=8, rules="master_de")["asked"] == [[3, 4, 5, 6]]
    assert ask(stranger, "R1 3 W 5", phase=8, ask="hand")["asked"] == [[1], [3]]


def test_text_is_read_in_the_pages_language_or_in_english(app, stranger):
    expected = [["7", "7", "7", "11", "11", "W"]]
    assert ask(stranger, said="three 7s, eleven, eleven, wild")["entries"] == expected
    german = Visitor(app)
    german.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "de"
    for said in ("drei Siebenen, elf, elf, Joker", "three 7s, eleven, eleven, wild"):
        assert ask(german, said=said)["entries"] == expected


def test_bad_input_is_named(stranger):
    unreadable = ask(stranger, "7", said="<b>banana")
    assert "“<b>banana” is not a card" in unreadable["text"]
    assert "<b>banana" not in unreadable["verdict"]
    assert unreadable["entries"] == [["7"], None]
    assert "at most 30" in ask(stranger, "7 " * 31)["text"]
    assert "at most 30" in ask(stranger, "7 " * 500)["text"]
    assert "at most 60" in ask(stranger, "7", ask="hand", group=["//7 7"] * 61)["text"]
    assert "There is no phase “11”" in ask(stranger, "7", phase=11)["text"]
    assert "not on offer" in ask(stranger, "7", rules="tiles")["text"]
    assert "a hand holds only 7" in ask(stranger, "7", changes="classic", hand_size=7)["text"]


@pytest.mark.parametrize(
    ("cards", "rules", "says"),
    [
        ("4 W 6 7", "classic", "Run 4 W 5 6 7 on the table 3 8 W takes"),
        ("7 W W", "classic", "Set 7"),
        ("R3 R4 R5 R6", "classic", "Run 3"),
        ("B1 B3 B3 B7 B9 B10 W", "classic", "One colour 1"),
        ("1 3 3 7 9 10 W", "classic", "depends on its colour"),
        ("4 5 7", "classic", "The run has a gap at 6."),
        ("7 7 8", "classic", "The set must be all one number"),
        ("R3 R4", "flip", "Colour run 3"),
        ("5 6", "classic", "Not a group yet The run needs 2 more cards."),
        ("5 6 7", "classic", "Not a group yet The run needs one more card."),
        ("R5 R6 R7", "classic", "Not a group yet The run needs one more card."),
        ("R1 R5 R9", "classic", "Not a group yet The colour group needs 4 more cards in red."),
        ("5 5", "classic", "Set 5 5 on the table"),
        ("7 6 5 W 8", "classic", "Run W 4 5 6 7 8 on the table 3 9 W takes"),
        ("4 W 6 7 5", "classic", "That is no group The run takes each number once, and already has 5."),
        ("4 5 6 W 2", "classic", "The run has a gap at 3."),
        ("7 W W 8", "classic", "The set must be all one number, which rules out 8."),
        ("7 W W 10", "classic", "Run 7 W 8 W 9 10 on the table"),
        ("5 W 4 7", "classic", "Run 4 5 W 6 7 on the table"),
        ("R3 R4 R5 W R9 R9 R1", "classic", "One colour"),
    ],
)
def test_a_group_on_the_table_is_recognised(stranger, cards, rules, says):
    assert says in ask(stranger, cards, ask="hit", group="//", target=0, editing=1, rules=rules)["text"]


def test_a_wild_on_the_table_keeps_its_number_whatever_is_added(app):
    grown = 0
    with app.test_request_context():
        context = context_alone({})
        for seed in range(300):
            rng = random.Random(seed)
            low = rng.randint(1, 9)
            cards = [natural(number) for number in range(low, low + 4)]
            for i in rng.sample(range(4), rng.randint(1, 2)):
                cards[i] = WILD
            cards = rng.choice([cards, cards[::-1], rng.sample(cards, 4)])
            before = spread_of(cards, "run", "", context).laid
            for _ in range(6):
                card = rng.choice([*before.accepts, WILD, natural(rng.randint(1, 12))])
                after = spread_of([*cards, card], "run", "", context).laid
                assert bool(after.problems) == (card not in before.accepts), (cards, card)
                if not after.problems:
                    numbers = dict(zip(after.positions, after.numbers, strict=True))
                    assert tuple(numbers[i] for i in before.positions) == before.numbers, (cards, card)
                    cards, before, grown = [*cards, card], after, grown + 1
    assert grown > 1000


def test_a_short_run_takes_no_hit(stranger):
    assert "cannot lie on the table" in ask(stranger, "8", ask="hit", group="//5 6 7")["text"]


@pytest.mark.parametrize(
    ("cards", "fields", "starts"),
    [
        ("7 " * 7 + "9 " * 6, {}, "That is 13 cards. After drawing, you hold 11. Legal"),
        ("7 7 7 9 9 9", {}, "Legal"),
        ("7 7 7 9 9 9 S", {"ask": "hand"}, "That is 7 cards. After drawing, you hold 11."),
        ("7 " * 5 + "9 " * 5, {"ask": "hand"}, "That is 10 cards. After drawing, you hold 11."),
        ("7 " * 6 + "9 " * 5, {"ask": "hand"}, "You can go out!"),
        ("1 2 3 4 5 6 7 8 9 9", {"ask": "hand"}, "That is 10 cards: your hand before you draw."),
        (
            "7 " * 6 + "9 " * 5,
            {"ask": "hand", "laid": 1},
            "That is 11 cards. With the phase down, you hold at",
        ),
        ("7 7 W W W W", {"ask": "hit", "group": "//7 7 7"}, "That is 6 cards. With the phase down"),
    ],
)
def test_a_miscount_is_pointed_out_above_the_verdict(stranger, cards, fields, starts):
    assert ask(stranger, cards, **fields)["text"].startswith(starts)


def test_a_meld_larger_than_a_hand_is_not_recorded(api, member):
    game, cards = api.start(), "7 " * 7 + "9 " * 6
    assert "Record" not in ask(member, cards, at_table(game), seat=0)["text"]
    refused = record(member, game, cards)
    assert refused.status_code == 422
    assert "That is 13 cards." in words(refused)


def test_the_discard_is_neither_drawn_in_a_group_nor_among_the_cards_that_help(stranger):
    text = ask(stranger, "7 7 12 1 2 3 4 5 6 8 9", ask="hand")["text"]
    useful, _, discard = text.partition("Best discard ")
    assert "12" not in useful
    assert discard.startswith("12 72% chance to draw one")
    assert "Best discard" not in ask(stranger, "7 7 9", ask="hand")["text"]


def test_a_recorded_meld_is_not_offered_again(app, api, member):
    game = api.start()
    record(member, game, "7 7 7 11 11 W", seat=1)
    same = ask(member, "W 11 11 7 7 7", at_table(game), seat=1)["text"]
    assert "Recorded for Ben." in same
    assert "Record it" not in same
    assert same.endswith("Take back the meld of Ben Whose cards? Ann Ben Cy Dee")
    assert "Record it for Ben" in ask(member, "7 7 7 11 11 11", at_table(game), seat=1)["text"]
    assert "Record it for Cy" in ask(member, "7 7 7 11 11 W", at_table(game), seat=2)["text"]
    viewer = Visitor(app, api.game_link(game, "view"))
    seen = ask(viewer, "7 7 7 11 11 W", at_table(game), seat=1)["text"]
    assert "Whose cards?" in seen
    assert "Take back" not in seen


def test_a_hit_is_tried_on_the_chosen_group_or_on_all(stranger):
    table = {"ask": "hit", "group": ["//7 7 7", "//4 W 6 7"]}
    assert "Yes, they all fit" in ask(stranger, "9 8", **table)["text"]
    assert "No group takes that" in ask(stranger, "12", **table)["text"]
    on_set = ask(stranger, "8", target=0, **table)
    assert "takes only 7s and Wilds, not 8." in on_set["text"]
    assert "But fits here: 4" in on_set["text"]
    assert ask(stranger, "8 5", target=1, **table)["faults"] == [1]


def test_a_hand_gets_odds_or_steps(stranger):
    def says(cards, **fields):
        return ask(stranger, cards, ask="hand", **fields)["text"]

    assert says("7 7 7 9 9 1 2 3 4 5 S") == (
        "One card missing 7 7 7 9 9 9 These help 9 W Best discard S 14% chance to draw one"
    )
    assert says("7 7 7 4 5 6 11 12 W S 2", phase=2) == (
        "You have your phase Lay 7 7 7 2 W 3 4 5 6 Discard S 20 points left 11 12"
    )
    assert "You can go out!" in says("9 W S", laid=1, group="//4 W 6 7")
    assert "must keep a card to discard" in says("7 7 7 9 9 9", changes="classic", must_discard=1)
    assert "float" in says("7 7 7 9 9 9", changes="classic", floating=1)
    assert "deck is not known" in says("R1 R5", rules="flip")


def test_house_rules_hold_until_another_edition_is_chosen(stranger):
    strict = {"changes": "classic", "natural_per_group": 1}
    answer = ask(stranger, "5 5 5 + W W W", rules="classic", **strict)
    assert "Not legal" in answer["text"]
    assert "A natural card in every group" in words(stranger.get(answer["rulebook"])).partition("Edition")[0]
    assert "Legal" in ask(stranger, "5 5 5 + W W W", rules="masters", **strict)["text"]


def test_a_member_starts_from_the_familys_default_and_nobody_else_does(app, api, member, stranger):
    with app.app_context():
        rules = read_rules({"phases": ["evenodd5"]})
        saved = save_rule_set(db.session.get(Family, api.id), "Sundays", rules, default=True).id
    assert "Legal: Phase 1" in ask(member, "2 4 6 8 8")["text"]
    guest = Visitor(app, api.game_link(api.start(), "guest"))
    for outsider in (stranger, guest):
        assert "Sundays" not in outsider.get(f"/referee?rules={saved}").text
        assert "Legal" not in ask(outsider, "2 4 6 8 8", rules=saved)["text"]


def test_the_table_knows_each_players_phase_and_the_rules(api, member):
    game = api.play(api.start(natural_per_group=True), (0, 15, 25, 95))
    assert "Legal: Phase 2" in ask(member, "4 4 4 8 9 W 11", at_table(game), seat=0)["text"]
    assert "Legal: Phase 1" in ask(member, "4 4 4 8 8 W", at_table(game), seat=3)["text"]
    assert "By your house rule" in ask(member, "4 4 4 + W W W", at_table(game), seat=3)["text"]
    other = ask(member, "4 4 4 8 9 W 11", at_table(game), seat=3, phase=2)["text"]
    assert "Dee cannot lay this phase" in other
    assert "not at the table" in words(member.get(f"{at_table(game)}?seat=9"))


def test_in_any_order_the_referee_finds_the_phase_among_those_still_open(api, member):
    laid = {"out": True, "phase": 5}
    game = api.play(api.start("Ann", "Ben", progress="any_order"), (laid, 95))
    run = "1 2 3 4 5 6 7 8"
    assert "Legal: Phase 4" in ask(member, run, at_table(game), seat=0)["text"]
    assert "Legal: Phase 5" in ask(member, run, at_table(game), seat=1)["text"]
    assert "Best for Phase 7" in ask(member, "2 2 2 2 9 9 9 9", at_table(game), seat=0, ask="hand")["text"]
    assert record(member, game, run, after=1, phase=5).status_code == 422
    assert record(member, game, run, after=1, phase=4).status_code == 303
    assert "Phase 4" in ask(member, "", at_table(game), seat=0)["heading"]


def test_a_finished_game_still_has_its_referee(api, member):
    game = api.play(api.start("Ann", "Ben", phases=[4]), (0, 95))
    answer = ask(member, "1 2 3 4 5 6 7", at_table(game), seat=0)["text"]
    assert "Legal: Phase 4" in answer
    assert "Record" not in answer
    assert record(member, game, "1 2 3 4 5 6 7", after=1).status_code == 409


def test_a_recorded_meld_is_offered_to_everyone_and_can_be_taken_back(app, api, member):
    game = api.start()
    guest, viewer = (Visitor(app, api.game_link(game, kind)) for kind in ("guest", "view"))
    assert record(guest, game, "11 7 W 7 11 7", seat=1).location == f"/games/{game['id']}"
    groups = ask(viewer, "", at_table(game))["laid"]
    assert {group["name"] for group in groups} == {"Ben"}
    assert sorted(sorted(group["cards"].split()) for group in groups) == [["11", "11", "W"], ["7", "7", "7"]]
    assert record(member, game, "", seat=1).status_code == 303
    assert ask(viewer, "", at_table(game))["laid"] == []


def test_only_a_legal_meld_of_this_hand_is_recorded_and_only_by_a_scorer(app, api, member, stranger):
    game, meld = api.start(), "7 7 7 + 9 9 9"
    viewer = Visitor(app, api.game_link(game, "view"))
    assert "Record" not in ask(viewer, meld, at_table(game))["text"]
    assert record(viewer, game, meld).status_code == 403
    assert stranger.get(at_table(game)).status_code == 404
    assert record(member, game, "7 7 7 9 9").status_code == 422
    assert record(member, game, meld, seat=9).status_code == 409
    api.play(game, (95, 0, 95, 95))
    assert record(member, game, meld).status_code == 409
    assert ask(member, "", at_table(game))["laid"] == []


@pytest.mark.own_app
def test_a_hand_is_not_stored_or_put_in_an_address(app, api, member):
    game, statements = api.start(), []
    with app.app_context():
        event.listen(db.engine, "before_cursor_execute", lambda *call: statements.append(call[2].split()[0]))
    answer = ask(member, "R12 B12", at_table(game), seat=1, ask="hand")
    assert answer["address"] == f"{at_table(game)}?seat=1"
    assert "SELECT" in statements
    assert not {"INSERT", "UPDATE", "DELETE"} & set(statements)
    assert "Legal" not in words(member.get("/referee?said=7+7+7+9+9+9"))


def test_a_plain_form_asks_all_three_questions(stranger):
    assert "Legal: Phase 1" in words(stranger.post("/referee", {"said": "three 7s, three 9s"}))
    hit = stranger.post("/referee", {"ask": "hit", "said": "8", "groups_said": "4 W 6 7"})
    assert "Yes, it fits" in words(hit)
    assert 'value="4 W 6 7"' in hit.text
    hand = {"ask": "hand", "laid": 1, "said": "8 9 2", "groups_said": "4 W 6 7 + 2 2 2"}
    assert "You can go out!" in words(stranger.post("/referee", hand))
