from random import Random

import pytest

from scorekeeper.games.families import create_family
from scorekeeper.games.listing import games_of
from scorekeeper.games.loading import load_game
from scorekeeper.games.summary import game_summary, seat_summary
from scorekeeper.history.sample import fill_family, simulate_game
from scorekeeper.models import db
from scorekeeper.rules.options import read_rules
from tests.support.processes import SERVE, Process, environment


def games(family):
    return list(db.session.scalars(games_of(family)))


@pytest.mark.both_databases
def test_sample_games_are_legal_and_stored_as_played_ones_are(family):
    fill_family(family, 60, seed=10)
    found = games(family)
    assert len(found) == 60
    assert {game.status for game in found} == {"finished", "abandoned"}
    for game in found:
        state = load_game(game).state
        assert not any(hand.flags for hand in state.hands)
        for row, summary in [
            (game, game_summary(state)),
            *((s, seat_summary(state, s.number)) for s in game.seats),
        ]:
            assert {column: getattr(row, column) for column in summary} == summary


def test_a_seed_fixes_the_games():
    rules = read_rules(None)
    first, again, other = (simulate_game(Random(seed), rules, [1, 1, 1])[0] for seed in (1, 1, 2))
    assert first == again != other


def test_two_families_can_have_the_same_seed(family):
    other = create_family("Others")
    for each in (family, other):
        fill_family(each, 5, seed=1)
    assert [game.stats for game in games(family)] == [game.stats for game in games(other)]


@pytest.mark.parametrize(
    "rules",
    [{"edition": "flip"}, {"values": {"low": "face"}}, {"floating": True}, {"phases": ["run10", 1]}],
)
def test_other_rules_are_played_legally_to_the_end(rules):
    state = simulate_game(Random(0), read_rules(rules), [1] * 5)[1]
    assert state.winners and not any(hand.flags for hand in state.hands)


def test_the_demo_is_labelled_and_leaves_nothing_behind(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    real = tmp_path / "real"
    env = environment(real, TMPDIR=str(scratch), SCOREKEEPER_DATABASE_URL=f"sqlite:///{tmp_path}/real.db")
    command = [*("demo" if word == "serve" else word for word in SERVE), "--games", "8"]
    with Process(env, command) as demo:
        joined = demo.client().call("GET", f"/join/{demo.key}")
        cookie = joined.headers["Set-Cookie"].partition(";")[0]
        page = demo.client().call("GET", "/history", headers={"Cookie": cookie})
        assert cookie.startswith("scorekeeper_demo=")
        assert "these games are simulated" in page.text
        assert page.text.count("/sheet?") == 9
        assert list(scratch.iterdir())
        demo.stop()
    assert list(tmp_path.rglob("*")) == [scratch]
