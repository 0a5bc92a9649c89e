"""Every variant and edition from the first deal to the winner, through the API."""

import re
from dataclasses import asdict
from io import BytesIO
from random import Random

import pytest
from openpyxl import load_workbook

from scorekeeper.games.loading import load_game
from scorekeeper.games.seats import check_players
from scorekeeper.games.starting import start_game
from scorekeeper.models import db
from tests.rules.chance import as_entered, legal_hand, random_rules
from tests.rules.table import seeds
from tests.support.changes import delete_hand, record_hand
from tests.support.clients import codes, column
from tests.support.forms import fields, send

TWO = ("Ann", "Ben")


def out(phase):
    return {"out": True, "phase": phase}


def test_a_list_of_phases_is_played_to_its_last(api):
    for rules, numbers in [
        ({"phases": [1, 2, 3, 4, 5]}, range(1, 6)),
        ({"phases": [1, 2, 3, 4, 5, 6, 7]}, range(1, 8)),
        ({"phases": [2, 4, 6, 8, 10]}, range(2, 11, 2)),
        ({"phases": [1, 3, 5, 7, 9]}, range(1, 10, 2)),
        ({"phases": [9, "colorrun4+set3", "evenodd8"]}, range(1, 4)),
        ({"edition": "master_de"}, range(1, 11)),
        ({"edition": "flip"}, range(1, 11)),
    ]:
        game = api.start(*TWO, **rules)
        for number in numbers:
            assert (game["status"], column(game, "phase")) == ("playing", [number, numbers[0]])
            game = api.play(game, (0, 100))
        assert (game["winners"], column(game, "completed")) == (["Ann"], [list(numbers), []])


def test_a_tie_replays_the_last_of_the_list(api):
    game = api.play(api.start(*TWO, phases=[2, 4]), (0, 5), (5, 0))
    assert game["status"] == "tiebreak"
    game = api.play(game, (None, {"out": True}))
    assert (game["winners"], game["hands"][-1]["results"]["Ben"]["phase"]) == (["Ben"], 4)


def test_in_ten_hands_all_move_on_and_points_alone_rank(api):
    game = api.start("Ann", "Ben", "Cy", progress="everyone_advances")
    game = api.play(game, *[(0, 60, 15)] * 2, *[(15, 0, 15)] * 8)
    assert (game["winners"], column(game, "total"), column(game, "rank")) == (
        list(TWO),
        [120, 120, 150],
        [1, 1, 3],
    )


@pytest.mark.parametrize("rules", [{"progress": "any_order"}, {"edition": "masters"}])
def test_in_any_order_each_phase_is_named_and_completed_once(api, rules):
    game = api.play(api.start(*TWO, **rules), (out(10), {"points": 5, "phase": 3}))
    assert (column(game, "phase"), column(game, "completed")) == ([None, None], [[10], [3]])
    for unnamed_or_repeated in (0, out(10)):
        assert api.send_hand(game, unnamed_or_repeated, 100, force=True).status_code == 422
    game = api.play(game, *[(out(number), 100) for number in range(9, 0, -1)])
    assert (game["winners"], column(game, "rank")) == (["Ann"], [1, 2])


def test_house_rules_change_what_is_doubted(api):
    wild_set = {"out": True, "melds": "5 5 5 + W W W"}
    floater = {"points": 0, "laid": True}
    for rules, hand, fine_in_classic in [
        ({"natural_per_group": True}, (wild_set, 5), True),
        ({"floating": True}, ({"out": True}, floater), False),
        ({"decks": 2}, (0, 250), False),
        ({"hand_size": 12}, (0, "1 2 3 4 5 6"), False),
        ({"values": {"wild": 50}}, (0, 410), False),
        ({"values": {"low": "face", "high": "face"}}, (0, {"points": 7, "laid": True}), False),
        ({"edition": "flip"}, (0, 400), False),
    ]:
        saved = [api.send_hand(api.start(*TWO, **played), *hand).status_code == 201 for played in ({}, rules)]
        assert saved == [fine_in_classic, not fine_in_classic], rules


def test_cards_score_what_the_rules_say(api):
    for rules, points in [
        ({}, 65),
        ({"edition": "master_de"}, 55),
        ({"values": {"low": "face", "high": "face"}}, 69),
        ({"values": {"low": 1, "high": 2, "skip": 4, "wild": 8}}, 19),
    ]:
        assert column(api.play(api.start(*TWO, **rules), (0, "7 12 W W")), "total") == [0, points]


def test_twelve_play_with_two_decks(api):
    names = [f"Player {number}" for number in range(12)]
    assert codes(api.call("POST", "/games", {"players": names})) == ["deck_too_small"]
    game = api.play(api.start(*names, decks=2, phases=[1], must_discard=True), (*[60] * 11, 0))
    assert (game["winners"], column(game, "rank")) == (["Player 11"], [2] * 11 + [1])


def test_rules_that_make_no_sense_name_the_field(api):
    changes = f"/games/{api.start()['id']}/changes"
    for rules, field in [
        ({"phases": []}, "phases"),
        ({"phases": ["run13"]}, "phases"),
        ({"phases": [11]}, "phases"),
        ({"phases": ["set3"] * 31}, "phases"),
        ({"hand_size": 7}, "phases"),
        ({"edition": "tiles"}, "edition"),
        ({"jokers": 2}, "jokers"),
        ({"progress": "backwards"}, "progress"),
        ({"decks": 4}, "decks"),
        ({"values": {"wild": "face"}}, "values.wild"),
        ({"values": 5}, "values"),
        ({"floating": "yes"}, "floating"),
    ]:
        for path, body in [("/games", {"players": TWO}), (changes, {"kind": "rules"})]:
            response = api.call("POST", path, {**body, "rules": rules})
            assert response.status_code == 422, rules
            assert field in response.json["problems"][0]["message"]


def as_stored(game):
    """The game read back from the database, without the ids that a new entry does not share."""
    db.session.expire_all()
    state = load_game(game).state
    hands = [(hand.number, hand.dealer, hand.results, hand.flags) for hand in state.hands]
    return state.rules, state.status, state.standings, state.dealer, state.winners, hands, game.status


@pytest.mark.slow
@pytest.mark.both_databases
def test_under_random_rules_a_stored_game_ends_undoubted_and_undo_then_the_same_entry_changes_nothing(family):
    for seed in seeds(12):
        rng = Random(seed)
        rules = random_rules(rng)
        players = rng.choice([count for count in range(2, 8) if not check_players(count, rules)])
        loaded = start_game(family, [f"P{seat}" for seat in range(players)], rules)
        for _ in range(players * (len(rules.phases) - 1) + 2):
            if not (deal := loaded.state.deal):
                break
            said = {
                seat: asdict(as_entered(rng, rules, held)) for seat, held in legal_hand(rng, deal).items()
            }
            before = as_stored(loaded.game)
            saved = record_hand(loaded.game, said)
            loaded, after = saved.loaded, as_stored(loaded.game)
            if saved.loaded.state.ended or rng.random() < 0.4:
                assert as_stored(delete_hand(loaded.game, saved.hand_id).game) == before, seed
                assert as_stored(record_hand(loaded.game, said).loaded.game) == after, seed
        assert (loaded.state.rules, loaded.game.status) == (rules, "finished"), seed
        assert not any(hand.flags for hand in loaded.state.hands), seed


def test_floating_ticks_must_discard_and_unticking_that_gives_up_both(member):
    floating = send(member, member.get("/games/new"), floating="y", edit="redraw")
    assert (fields(floating)["floating"], fields(floating)["must_discard"]) == (["y"], ["y"])
    unticked = send(member, floating, must_discard=[], edit="redraw")
    assert not {"floating", "must_discard"} & fields(unticked).keys()


@pytest.mark.parametrize("chosen", ["in_order", "any_order"])
def test_the_chosen_order_survives_a_look_at_another_edition(member, chosen):
    page = send(member, member.get("/games/new"), progress=chosen, edit="redraw")
    for edition in ("masters", "masters", "classic"):
        page = send(member, page, edition=edition, edit="redraw")
    assert fields(page)["progress"] == [chosen]


def test_with_a_bonus_for_going_out_the_sheet_still_adds_up(api, member):
    game = api.play(api.start(*TWO, out_bonus=10), (0, 60), (0, 15), (25, 0))
    added = re.findall(r'class="scored">.*?([-+]\d+)', member.get(f"/games/{game['id']}/sheet").text, re.S)
    assert added == ["-10", "+60", "-10", "+15", "+25", "-10"]
    book = load_workbook(BytesIO(member.get(f"/games/{game['id']}/export?format=xlsx").data))
    assert [row[1:3] for row in book.active.values][3:7] == [(-10, 60), (-10, 15), (25, -10), (5, 65)]
