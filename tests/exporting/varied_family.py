"""A family that has used everything that an export must keep."""

from datetime import UTC, datetime

from scorekeeper.games.players import find_or_add_player
from scorekeeper.games.rule_sets import save_rule_set
from scorekeeper.games.starting import rematch
from scorekeeper.models import Family, Game, db
from scorekeeper.rules.options import read_rules
from scorekeeper.storage.transactions import writing
from tests.importing.files import import_file, sample
from tests.support import changes
from tests.support.changes import undo_change

AWKWARD = ("=1+1", "'=2", "-Zoë-", "@Total", 'A "B", C; D', "007", "Winner", "#N/A", "李", "+", "_x0041_")
NOTE = '=SUM(A1)\n"Quoted", 1,2;3\n<b>🎉</b>'


def fill(api):
    def act(game, action, *arguments, **options):
        with api.app.app_context():
            action(db.session.get(Game, game["id"]), *arguments, **options)
        return api.call("GET", f"/games/{game['id']}").json

    def describe(game):
        with writing(game.family):
            game.place, game.note = "@Gran's", NOTE

    def bin_it(game):
        with writing(game.family):
            game.deleted_at = datetime(2025, 5, 5, tzinfo=UTC)

    # Cards, melds, a flag, a correction, a deleted hand, and every change of seats.
    game = api.play(api.start(), ({"out": True, "melds": "7 7 7 + 11 11 W"}, 15, "2 5 9 10", 95))
    game = api.play(game, (0, 33, 60, 70), (5, 0, 60, 70), force=True)
    game = api.delete(api.correct(game, 3, 10, 0, 60, 70).json, 3).json
    game = api.play(act(game, changes.join, "Eve", after=0), (5, 10, 0, 60, 70))
    game = api.play(act(game, changes.sit_out, 1, 50), (0, 60, None, 60, 70))
    game = act(act(game, changes.take_over, 2, "Flo"), changes.leave, 3)
    game = act(act(game, changes.reseat, [5, 0, 1, 4]), changes.set_dealer, 4)
    game = act(act(game, changes.join, "Gus"), lambda g: undo_change(g, g.changes[-1].position))
    game = act(game, changes.correct_rules, read_rules({"decks": 2, "values": {"wild": 50}}))
    act(
        game,
        lambda g: changes.enter_draft(g, {0: {"out": True}, 1: {"cards": "W 3"}}, after=g.hands[-1].position),
    )
    act(act(game, changes.mark_skipped, 1), describe)

    # A tie-break, its rematch ending in a shared win, and the other endings.
    tied = api.play(api.start("Ann", "Ben", "Cy", phases=[2, "colorrun4+set3"]), (0, 5, 60), (5, 0, 60))
    tied = api.play(tied, ({"out": True}, {}, None))
    with api.app.app_context():
        again = {"id": rematch(db.session.get(Game, tied["id"])).id}
    act(api.play(api.game(again), (0, 5, 60), (5, 0, 60)), changes.share_win)
    chosen = api.start("Ann", "Ben", edition="masters")
    act(api.play(chosen, ({"out": True, "phase": 7}, 80)), changes.end_early)
    act(api.start("Ann", "Ben", floating=True), changes.abandon)
    act(api.play(api.start("Ben", "Cy"), (0, 5)), bin_it)
    api.play(api.start(*AWKWARD, decks=2), (0, *[5] * (len(AWKWARD) - 1)))
    import_file(api, sample("results-only.csv"))
    import_file(api, sample("excel-german.csv"))

    with api.app.app_context():
        family = db.session.get(Family, api.id)
        save_rule_set(family, "Quick", read_rules({"phases": [1, 2, 3]}), default=True)
        save_rule_set(family, "Faces", read_rules({"values": {"low": "face", "high": "face"}}))
        with writing(family):
            player = find_or_add_player(family, "Grandpa")
            player.colour, player.emoji, player.retired = 9, "🦊", True
