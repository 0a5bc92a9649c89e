"""Past imports, and undoing one."""

from sqlalchemy import delete, exists, func, select

from ...errors import Missing
from ...games.listing import delete_game
from ...games.players import roster
from ...games.rule_sets import rule_sets
from ...models import Cup, Family, Game, Import, Player, ReplacedGame, Seat, db
from ...rules.problems import Problem
from ...storage.transactions import writing
from .database_rows import UNTOUCHED
from .plan import stored_games
from .replacing import edited_since, put_back, replaced_games


def past_imports(family: Family, limit: int | None = None) -> list[tuple[Import, int]]:
    """Return the family's imports, newest first, each with the number of games it added or replaced."""
    added, replaced = (
        select(func.count()).where(column == Import.id).scalar_subquery()
        for column in (Game.import_id, ReplacedGame.import_id)
    )
    query = select(Import, added + replaced).where(Import.family_id == family.id).order_by(Import.id.desc())
    return [(batch, count) for batch, count in db.session.execute(query.limit(limit))]


def find_import(family: Family, import_id: int) -> Import:
    batch = db.session.scalar(select(Import).where(Import.id == import_id, Import.family_id == family.id))
    if batch is None:
        raise Missing(Problem("no_such_import"))
    return batch


def count_games(batch: Import) -> tuple[int, int]:
    """Return how many of the import's games are untouched, and how many have been changed since."""
    changed = list(_changed_since(batch).values())
    return changed.count(False), changed.count(True)


def _changed_since(batch: Import) -> dict[str, bool]:
    """Return, by id, whether each game that the import added has been edited since."""
    query = select(Game.id, Game.marks, Game.revision - Game.base_version).where(Game.import_id == batch.id)
    games, arrived = db.session.execute(query), batch.added.get("marks")
    if arrived is None:
        # Version 1.0 kept no marks. The revision moves with every edit, though also with a player's look.
        return {game_id: revision > UNTOUCHED for game_id, _, revision in games}
    return {game_id: marks[-1] != arrived.get(game_id, marks[0]) for game_id, marks, _ in games}


def count_replaced(batch: Import) -> tuple[int, int]:
    """Return how many games the import replaced, and how many of those have been edited since."""
    replaced = replaced_games(batch)
    return len(replaced), sum(edited_since(*pair) for pair in replaced)


def undo_import(family: Family, import_id: int) -> tuple[int, int]:
    """Remove what the import added and put back what it replaced. Return the games erased and binned.

    A game that has been changed since holds more than the file did, so it goes to the bin.
    """
    with writing(family):
        batch = find_import(family, import_id)
        untouched = [game_id for game_id, edited in _changed_since(batch).items() if not edited]
        binned = count_games(batch)[1] + count_replaced(batch)[1]
        put_back(family, batch)
        _forget_later_updates(batch)
        _forget_what_was_learnt(family, batch)
        quietly = {"synchronize_session": False}
        db.session.execute(delete(Game).where(Game.id.in_(untouched)), execution_options=quietly)
        changed = select(Game).where(Game.import_id == batch.id, Game.deleted_at.is_(None))
        for game in db.session.scalars(changed).all():
            delete_game(game)
        _rejoin_split_games(family, batch)
        added = set(batch.added.get("players", ()))
        idle = select(Player).where(
            Player.family_id == family.id, ~exists().where(Seat.player_id == Player.id)
        )
        for player in db.session.scalars(idle).all():
            if player.id in added:
                db.session.delete(player)
        for saved in rule_sets(family):
            if batch.added.get("rule_sets", {}).get(str(saved.id)) == [saved.name, saved.rules]:
                db.session.delete(saved)
        db.session.delete(batch)
        family.history_changed()
    return len(untouched), binned


def _forget_later_updates(batch: Import) -> None:
    """Leave the import's games out of the undoing of later ones, which would return to a state now undone."""
    replaced = [game.id for _, game in replaced_games(batch)]
    games = select(Game.id).where((Game.import_id == batch.id) | Game.id.in_(replaced))
    db.session.execute(
        delete(ReplacedGame).where(ReplacedGame.import_id > batch.id, ReplacedGame.game_id.in_(games))
    )


def _rejoin_split_games(family: Family, batch: Import) -> None:
    """Give each game that was kept beside the file's copy its keys back, if that copy has gone."""
    for game_id, (uuid, *fingerprint) in batch.added.get("split", {}).items():
        game = db.session.get(Game, game_id)
        if game and stored_games(family.id).keys().isdisjoint([uuid, *fingerprint]):
            game.uuid, game.fingerprint = uuid, next(iter(fingerprint), None)


def _forget_what_was_learnt(family: Family, batch: Import) -> None:
    added = batch.added
    if family.name == added.get("family_name"):
        family.name = ""
    if added.get("home_url") and family.home_url == added["home_url"][1]:
        family.home_url = added["home_url"][0]
    learnt, new_players = set(added.get("identities", ())), set(added.get("players", ()))
    for player in roster(family, retired=True):
        if player.id not in new_players:
            player.identities = tuple(own for own in player.identities if own not in learnt)
    for cup_id, (before, after) in added.get("cups", {}).items():
        if (cup := db.session.get(Cup, cup_id)) and cup.decisions == after:
            cup.decisions = before
    for game_id, marks in added.get("kept", {}).items():
        if game := db.session.get(Game, game_id):
            game.marks = tuple(mark for mark in game.marks if mark not in marks) or game.marks
