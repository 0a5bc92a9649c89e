from scorekeeper.games.loading import load_game
from scorekeeper.history.highlights import highlights
from scorekeeper.history.past_games import history_of
from scorekeeper.history.records import records_broken_by, records_under
from scorekeeper.i18n.history import highlight_words, record_words
from tests.history.story import COMEBACK, deal, play
from tests.support import changes
from tests.support.changes import end_early


def records(game):
    return {
        record.feat: (record.value, *(player.name for player in record.players))
        for record in records_under(history_of(game.family), game.rules_key)
    }


def told(game):
    table = load_game(game)
    return [highlight_words(each, table.name(each.seat)) for each in highlights(table.state)]


def test_the_records_and_their_games(family, story):
    assert records(story["comeback"]) == {
        "lowest_total": (0, "Ben"),
        "fewest_hands": (3, "Ben"),
        "comeback": (2, "Ann"),
        "worst_hand": (100, "Ann"),
        "stuck": (3, "Ben"),
    }
    found = records_under(history_of(family), story["comeback"].rules_key)
    games = ["corrected", "tiebreak", "comeback", "comeback", "comeback"]
    assert [record.game.id for record in found] == [story[name].id for name in games]
    assert (found[3].hand, found[4].phase) == (2, 3)


def test_other_rules_have_their_own(story):
    assert records(story["other rules"])["worst_hand"] == (120, "Ben")


def test_only_beating_a_record_breaks_it(story):
    broken = {
        name: [record_words(record) for record in records_broken_by(game)] for name, game in story.items()
    }
    assert {name: words for name, words in broken.items() if words} == {
        "tiebreak": ["A family record for Ben: a win in only 3 hands. It was 5."],
        "corrected": ["A family record for Ben: a win with only 0 points. It was 15."],
    }


def test_every_kind_of_broken_record_has_words(family):
    play(family, "Ann Ben", (50, 0), (0, 50), (0, 5), (0, 5))
    game = play(family, "Ann Ben Cy", *COMEBACK)
    assert [record_words(record) for record in records_broken_by(game)] == [
        "A family record for Ann: a win from 2 phases behind. It was 1.",
        "A family record for Ann: 100 points in one hand. It was 50.",
        "A family record for Ben: stuck for 3 hands. It was 1.",
    ]


def test_a_record_set_together_names_both(family):
    assert records(play(family, "Ann Ben Cy", (0, 80, 80), phases=[1]))["worst_hand"] == (80, "Ben", "Cy")


def test_a_short_cut_to_winning_sets_no_record(family):
    end_early(play(family, "Ann Ben", (0, 50)))
    late = play(family, "Ann Ben", (0, 50))
    changes.join(late, "Cy", completed=[1, 2], total=0)
    deal(late, (55, 55, 0))
    head_start = play(family, "Ann Ben")
    changes.join(head_start, "Cy", completed=[1, 2], total=0)
    deal(head_start, (55, 55, 0))
    assert set(records(late)) == {"worst_hand", "stuck"}


def test_someone_who_left_is_no_leader_to_come_back_from(family):
    game = play(family, "Ann Ben Cy", (50, 0, 50))
    changes.join(game, "Dee", completed=[1, 2])
    changes.leave(game, 3)
    deal(game, (50, 50, 0), (0, 50, 50), (0, 50, 50), (0, 50, 50))
    assert records(game)["comeback"] == (1, "Ann")


def test_in_ten_hands_a_comeback_is_in_points_and_nobody_is_stuck(family):
    game = play(family, "Ann Ben", (70, 0), (0, 50), (0, 50), progress="everyone_advances")
    assert records(game) == {"lowest_total": (70, "Ann"), "comeback": (70, "Ann"), "worst_hand": (70, "Ann")}
    assert told(game)[0] == "Ann was 70 points behind after hand 1, and won."


def test_highlights_of_a_comeback(family):
    assert told(play(family, "Ann Ben Cy", *COMEBACK)) == [
        "Ann was 2 phases behind after hand 2, and won.",
        "Ann went out 3 hands in a row.",
        "Ben was stuck on Phase 3 for 3 hands.",
        "Ann took 100 points in hand 2.",
    ]


def test_highlights_tell_a_hand_once(family):
    assert told(play(family, "Ann Ben", (0, "W W"), (40, 0), (15, 0))) == [
        "Ben won by 5 points.",
        "Ben laid a phase in every one of the 3 hands.",
        "Ben was caught with 2 Wilds in hand 1.",
    ]


def test_highlights_come_from_counted_hands(story):
    assert told(story["remembered"]) == []
    # Cy's 150 points in a fourth hand no longer count.
    assert told(story["corrected"])[-1] == "Cy was stuck on Phase 1 for 3 hands."
