from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.support.processes import endless_hand, marks_in

pytestmark = pytest.mark.both_databases
WRITERS = 16


def all_at_once(act):
    barrier = Barrier(WRITERS)

    def writer(index):
        barrier.wait()
        return act(index)

    with ThreadPoolExecutor(WRITERS) as pool:
        return list(pool.map(writer, range(WRITERS)))


def statuses(responses):
    return Counter(response.status_code for response in responses)


def test_no_hand_is_lost_or_doubled(api):
    game = api.start("Ann", "Ben")

    def save(index):
        # Each hand is also sent by the neighbour, as a retry would be.
        marks = [1 + writer + WRITERS * n for n in range(2) for writer in (index, (index + 1) % WRITERS)]
        return [api.call("POST", f"/games/{game['id']}/hands", endless_hand(mark)) for mark in marks]

    answers = [response for responses in all_at_once(save) for response in responses]
    assert statuses(answers) == {201: 32, 200: 32}
    after = api.game(game)
    assert sorted(marks_in(after)) == list(range(1, 33))
    assert after["version"] == game["version"] + 32


def test_phones_that_agree_record_one_hand(api):
    game = api.start("Ann", "Ben")
    answers = all_at_once(lambda index: api.send_hand(game, 0, 15, number=1, id=f"phone-{index}"))
    assert statuses(answers) == {201: 1, 200: 15}
    assert len(api.game(game)["hands"]) == 1


def test_of_phones_that_disagree_one_wins_and_the_rest_are_told(api):
    game = api.start("Ann", "Ben")
    answers = all_at_once(lambda index: api.send_hand(game, 0, 50 + 5 * index, number=1))
    assert statuses(answers) == {201: 1, 409: 15}
    assert [response.json for response in answers if response.status_code == 201] == [api.game(game)]


def test_one_version_allows_one_correction_or_deletion(api):
    game = api.play(api.start("Ann", "Ben"), (0, 15), (0, 15), (0, 15))
    answers = all_at_once(lambda i: api.correct(game, 1, 0, 50 + 5 * i) if i % 2 else api.delete(game, 1))
    assert statuses(answers) == {200: 1, 409: 15}
    assert [response.json for response in answers if response.status_code == 200] == [api.game(game)]


def test_games_started_together_share_their_new_players(api):
    games = all_at_once(lambda index: api.start(*(("Ann", "Ben") if index % 2 else ("ben", "ANN"))))
    assert len({player["name"] for game in games for player in game["players"]}) == 2
    assert len(api.call("GET", "/games").json["games"]) == WRITERS
