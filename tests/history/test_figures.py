"""Every expected figure here is worked out from the hands in story.py, not by the code under test."""

from datetime import UTC, datetime
from random import Random
from statistics import mean
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from openskill.models import BradleyTerryFull
from sqlalchemy import update

from scorekeeper.cli.database import rebuild_summaries
from scorekeeper.games.details import name_winners
from scorekeeper.games.listing import delete_game, restore_game
from scorekeeper.history.past_games import (
    MAX_GAMES,
    History,
    PastGame,
    Scope,
    histories,
    history_of,
    years_played,
)
from scorekeeper.history.profiles import profile_of
from scorekeeper.history.ratings import leaderboard, ratings_in
from scorekeeper.models import Game, Player, db
from scorekeeper.storage.transactions import writing
from tests.history.story import date_at, deal, entries, id_of, play
from tests.support import changes
from tests.support.changes import correct_hand, delete_hand, end_early

#: The places in each game that counts, oldest first. Totals alone leave the losers level.
PLACES = [
    {"Ann": 1, "Ben": 2, "Cy": 3},
    {"Ann": 2, "Ben": 1},
    {"Ann": 1, "Cy": 1},
    {"Ann": 2, "Ben": 2, "Cy": 1},
    {"Ben": 1, "Cy": 2},
    {"Ann": 1, "Ben": 2},
]


def rated(games):
    model, known = BradleyTerryFull(sigma=25 / 6, beta=25 / 3), {}
    for places in games:
        teams = model.rate([[known.get(name) or model.rating()] for name in places], ranks=[*places.values()])
        known |= {name: team[0] for name, team in zip(places, teams, strict=True)}
    return {name: round(1000 + 20 * (rating.mu - 25)) for name, rating in known.items()}


def board(family, *fields, **scope):
    def pick(row):
        values = tuple(getattr(row, field) for field in fields)
        return values if len(values) > 1 else values[0]

    rows = leaderboard(history_of(family), Scope(**scope))
    return {db.session.get(Player, row.player_id).name: pick(row) for row in rows}


def profile(family, name, **scope):
    return profile_of(history_of(family), id_of(family, name), Scope(**scope))


@pytest.mark.both_databases
def test_leaderboard_counts_finished_games_and_each_winner(family, story):
    assert board(family, "games", "wins", "win_rate", "provisional") == {
        "Ann": (5, 3, 0.6, False),
        "Ben": (5, 2, 0.4, False),
        "Cy": (4, 2, 0.5, True),
    }
    assert board(family, "rating") == rated(PLACES)


def test_each_year_has_its_own_leaderboard(family, story):
    assert board(family, "games", "wins", year=2023) == {"Ann": (3, 2), "Ben": (2, 1), "Cy": (2, 1)}
    assert board(family, "rating", year=2024) == rated(PLACES[3:])


def test_the_year_is_the_viewers_unless_the_date_came_from_a_sheet(family):
    midnight, chicago = datetime(2024, 1, 1, 0, 30, tzinfo=UTC), ZoneInfo("America/Chicago")
    date_at(play(family, "Ann Ben", (0, 50), phases=[1]), midnight)
    date_at(play(family, "Cy Dee", (0, 50), phases=[1]), midnight, zoneless=True)
    assert list(board(family, "games", year=2023, zone=chicago)) == ["Ann", "Ben"]
    assert list(board(family, "games", year=2024, zone=chicago)) == ["Cy", "Dee"]
    assert years_played(history_of(family), UTC) == [2024]


def test_a_lucky_newcomer_ranks_after_the_regulars(family, story):
    play(family, "Dee Ann Ben", (0, 50, 55), phases=[1])
    rows = board(family, "rating", "place")
    assert rows["Dee"][0] == max(rating for rating, _ in rows.values())
    assert rows["Dee"][1] == 3


def test_level_players_share_a_place(family):
    play(family, "Ann Ben Cy Dee", (0, 50, 50, 60), phases=[1])
    assert board(family, "place") == {"Ann": 1, "Ben": 2, "Cy": 2, "Dee": 4}


def test_a_win_is_worth_more_at_a_larger_table_and_no_table_makes_rating(family):
    play(family, "A B", (0, 50), phases=[1])
    play(family, "C D E F G H", (0, 50, 55, 60, 65, 70), phases=[1])
    ratings = board(family, "rating")
    assert ratings["C"] > ratings["A"] > 1000
    assert ratings["A"] + ratings["B"] == 2000
    assert sum(ratings[name] for name in "CDEFGH") == pytest.approx(6000, abs=2)


def test_the_same_skill_earns_the_same_rating_at_any_size_of_table():
    def lead(size):
        """Over the others, of a player who finishes ahead of each of them two times in three."""
        rng, games = Random(size), []
        for _ in range(600):
            order = sorted(range(size), key=lambda player: rng.expovariate(1 if player else 2))
            places = {player: SimpleNamespace(rank=place) for place, player in enumerate(order, 1)}
            games.append(PastGame("", None, False, "", "only_finisher", 0, places))
        course = ratings_in(History("", games, {}), Scope()).course(60)[20:]
        return mean(after[0] - mean(after[other] for other in range(1, size)) for _, after in course)

    assert lead(2) == pytest.approx(lead(8), rel=0.25)


def test_hand_statistics_leave_out_tiebreaks_uncounted_hands_and_totals(family, story):
    ann, ben, cy = (profile(family, name) for name in ("Ann", "Ben", "Cy"))
    assert (ann.scored_games, ann.hands, ann.points, ann.outs) == (4, 5 + 3 + 3 + 1, 160 + 15 + 25, 8)
    assert (ben.scored_games, ben.hands, ben.points, ben.outs) == (4, 5 + 3 + 3 + 1, 155 + 15 + 120, 6)
    assert (cy.scored_games, cy.hands, cy.points, cy.outs) == (3, 5 + 3 + 3, 200 + 25 + 150, 1)
    assert (ann.average_place, ben.average_place, cy.average_place) == (5 / 4, 6 / 4, 6 / 3)
    assert ann.table_size == 9 / 4
    assert profile(family, "Ben", rules_key=story["other rules"].rules_key).points == 120


def test_streaks(family, story):
    ann, cy = profile(family, "Ann"), profile(family, "Cy")
    assert (ann.streak, ann.best_streak, ann.laid_run) == (1, 1, 3)
    assert (cy.streak, cy.best_streak) == (0, 2)
    assert cy.recent == [(False, 3), (True, 1), (True, None), (False, 2)]


def test_attempts_beside_the_familys(family, story):
    ann, ben = profile(family, "Ann"), profile(family, "Ben")
    assert [tuple(each.own) for each in ann.phases] == [(6, 4, 4), (3, 3, 3), (3, 3, 3)]
    assert [each.family.needed for each in ann.phases] == [15 / 9, 9 / 8, 11 / 6]
    assert (ann.hardest.phase.number, ann.hardest.own.needed) == (1, 1.5)
    assert (ben.hardest.phase.number, ben.hardest.own.needed) == (3, 2.5)


def test_a_phase_is_its_groups_not_its_number(family):
    play(family, "Ann Ben", (0, 50), phases=[4])
    play(family, "Ann Ben", (0, 50), phases=[4])
    play(family, "Ann Ben", (50, 0), phases=["run7"])
    play(family, "Ann Ben", (50, 0), phases=["set4"])
    assert [tuple(each.own) for each in profile(family, "Ann").phases] == [(3, 2, 3)]


def test_any_order_says_nothing_of_attempts(family):
    play(family, "Ann Ben", ({"out": True, "phase": 1}, 50), phases=[1], progress="any_order")
    assert (profile(family, "Ann").phases, profile(family, "Ann").hands) == ([], 1)


def test_record_against_each_other_player(family, story):
    ben, cy = id_of(family, "Ben"), id_of(family, "Cy")
    assert profile(family, "Ann").rivalries == [(ben, 2, 0, 1), (cy, 1, 1, 1)]


def test_whoever_hands_over_a_seat_keeps_their_hands_and_not_the_result(family):
    game = play(family, "Ann Ben Cy", (0, 10, 60))
    changes.take_over(game, 0, "Dee")
    changes.leave(game, 1)
    deal(game, (None, None, 70, 0), (None, None, 80, 0))
    assert board(family, "games", "wins", "place") == {"Dee": (1, 1, 1), "Cy": (1, 0, 2), "Ben": (1, 0, 3)}
    ann, dee = profile(family, "Ann"), profile(family, "Dee")
    assert (ann.games, ann.hands, ann.outs, dee.hands) == (0, 1, 1, 2)


def test_points_for_sitting_out_are_not_a_hand(family):
    game = play(family, "Ann Ben Cy", (0, 10, 60))
    changes.sit_out(game, 2, 50)
    end_early(deal(game, (0, 15)))
    assert (profile(family, "Cy").hands, profile(family, "Cy").points) == (1, 60)


@pytest.mark.both_databases
def test_every_kind_of_change_flows_through_to_the_ratings(family, story):
    places = list(PLACES)
    assert board(family, "rating") == rated(places)

    correct_hand(story["comeback"], 5, entries((50, 0, 70)))
    places[0] = {"Ann": 3, "Ben": 1, "Cy": 2}
    assert board(family, "rating") == rated(places) != rated(PLACES)

    name_winners(story["no winner"], [0])
    places.insert(4, {"Ann": 1, "Ben": 2, "Cy": 2})
    assert board(family, "rating") == rated(places)

    delete_game(story["shared"])
    assert board(family, "rating") == rated(places[:2] + places[3:])
    restore_game(story["shared"])
    date_at(story["shared"], datetime(2025, 1, 1, tzinfo=UTC))
    places.append(places.pop(2))
    assert board(family, "rating") == rated(places)

    delete_hand(story["tiebreak"], 4)
    assert board(family, "rating") == rated(places[:1] + places[2:])


def test_stored_figures_can_be_lost_and_rebuilt(family, story):
    before, stored = profile(family, "Ben"), story["comeback"].stats
    with writing(family):
        db.session.execute(update(Game).values(stats={"format": 0}))
    histories.clear()
    assert rebuild_summaries(family) == len(story)
    assert profile(family, "Ben") == before
    assert db.session.get(Game, story["comeback"].id).stats == stored


def test_a_process_keeps_a_bounded_number_of_games(family, story):
    first = history_of(family)
    assert history_of(family) is first
    histories["large"] = History("", first.games[:1] * MAX_GAMES, {})
    assert history_of(family) is not first and "large" not in histories
