"""Past imports, and undoing one."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import delete, exists, func, select

from ..errors import Missing
from ..games.details import StartTimes
from ..games.listing import delete_game
from ..games.players import find_or_add_player, roster
from ..games.record import read_game
from ..games.rule_sets import rule_sets
from ..games.storing import add_games, game_rows, overwrite_game, place_in_cups
from ..models import Cup, Family, Game, Import, Player, ReplacedGame, Seat, db, joined_edit_ids, new_edit_id
from ..rules.options import load_rules
from ..rules.problems import N_, Problem
from ..storage.transactions import writing
from .matching import binned_copy, stored_copy, stored_games
from .save import Added, rule_set_contents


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
        raise Missing(
            Problem("no_such_import", message=N_("There is no such import. It may have been undone already."))
        )
    return batch


def count_games(batch: Import) -> tuple[int, int]:
    """Return how many of the import's games are untouched, and how many have been changed since."""
    changed = list(_changed_since(batch).values())
    return changed.count(False), changed.count(True)


def _changed_since(batch: Import) -> dict[str, bool]:
    """Return, by id, whether each game that the import added has been edited since."""
    games = db.session.execute(select(Game.id, Game.edit_ids).where(Game.import_id == batch.id))
    arrived = Added(**batch.added).edit_ids
    return {game_id: ids[-1] != arrived.get(game_id, ids[0]) for game_id, ids in games}


def count_replaced(batch: Import) -> tuple[int, int]:
    """Return how many games the import replaced, and how many of those have been edited since."""
    replaced = _replaced_games(batch)
    return len(replaced), sum(_edited_since(*pair) for pair in replaced)


def undo_import(family: Family, import_id: int) -> tuple[int, int]:
    """Remove what the import added and put back what it replaced. Return the games erased and binned.

    A game that has been changed since holds more than the file did, so it goes to the bin.
    """
    with writing(family):
        batch = find_import(family, import_id)
        added = Added(**batch.added)
        untouched = [game_id for game_id, edited in _changed_since(batch).items() if not edited]
        binned = count_games(batch)[1] + count_replaced(batch)[1]
        _put_back(family, batch)
        _forget_later_updates(batch)
        _forget_what_was_learnt(family, added)
        quietly = {"synchronize_session": False}
        db.session.execute(delete(Game).where(Game.id.in_(untouched)), execution_options=quietly)
        changed = select(Game).where(Game.import_id == batch.id, Game.deleted_at.is_(None))
        for game in db.session.scalars(changed).all():
            delete_game(game)
        _rejoin_split_games(family, added)
        idle = select(Player).where(
            Player.family_id == family.id, ~exists().where(Seat.player_id == Player.id)
        )
        for player in db.session.scalars(idle).all():
            if player.id in added.players:
                db.session.delete(player)
        for saved in rule_sets(family):
            name, rules, *words = added.rule_sets.get(str(saved.id), ("", None))
            # The noted rules may lack options that are at their defaults.
            if [name, load_rules(rules).to_dict(), *words] == rule_set_contents(saved):
                db.session.delete(saved)
        db.session.delete(batch)
        family.history_changed()
    return len(untouched), binned


def _forget_later_updates(batch: Import) -> None:
    """Leave the import's games out of the undoing of later ones, which would return to a state now undone."""
    replaced = [game.id for _, game in _replaced_games(batch)]
    games = select(Game.id).where((Game.import_id == batch.id) | Game.id.in_(replaced))
    db.session.execute(
        delete(ReplacedGame).where(ReplacedGame.import_id > batch.id, ReplacedGame.game_id.in_(games))
    )


def _rejoin_split_games(family: Family, added: Added) -> None:
    """Give each game that was kept beside the file's copy its keys back, if that copy has gone."""
    for game_id, (uuid, *fingerprint) in added.split.items():
        game = db.session.get(Game, game_id)
        if game and stored_games(family.id).keys().isdisjoint([uuid, *fingerprint]):
            game.uuid, game.fingerprint = uuid, next(iter(fingerprint), None)


def _forget_what_was_learnt(family: Family, added: Added) -> None:
    if family.name == added.family_name:
        family.name = ""
    if added.home_url and family.home_url == added.home_url[1]:
        family.home_url = added.home_url[0]
    learnt, new_players = set(added.identities), set(added.players)
    for player in roster(family, retired=True):
        if player.id not in new_players:
            player.identities = tuple(own for own in player.identities if own not in learnt)
    for cup_id, (before, after) in added.cups.items():
        if (cup := db.session.get(Cup, cup_id)) and cup.decisions == after:
            cup.decisions = before
    for game_id, gained in added.kept.items():
        if game := db.session.get(Game, game_id):
            game.edit_ids = tuple(each for each in game.edit_ids if each not in gained) or game.edit_ids


def _replaced_games(batch: Import) -> list[tuple[ReplacedGame, Game]]:
    query = select(ReplacedGame, Game).join(Game).where(ReplacedGame.import_id == batch.id)
    return [(replaced, game) for replaced, game in db.session.execute(query)]


def _edited_since(replaced: ReplacedGame, game: Game) -> bool:
    return game.edit_ids[-1:] != (replaced.edit_id,)


def _put_back(family: Family, batch: Import) -> None:
    """Give the games that the import replaced their old states. One edited since leaves a copy in the bin."""
    for replaced, game in _replaced_games(batch):
        if _edited_since(replaced, game):
            _copy_to_bin(game)
        record, status = read_game(replaced.before["game"]), replaced.before["whereabouts"]
        players = _find_players(family, record.players, replaced.before["identities"])
        # A game that has been split off since has left its keys to the other copy.
        record = record if record.uuid == game.uuid else replace(record, fingerprint=game.fingerprint)
        rows = game_rows(record, record.replay(), game.id, sync_status=status)
        place_in_cups(family, [rows])
        overwrite_game(game, rows, [player.id for player in players])


def _copy_to_bin(game: Game) -> None:
    stored, state = stored_copy(game)
    record = replace(binned_copy(stored), uuid=None)
    start = StartTimes(game.family_id).at(game.started_at, zoneless=game.zoneless)
    edit_ids = joined_edit_ids(record.edit_ids, [new_edit_id()])
    rows = game_rows(record, state, started_at=start, cup_id=game.cup_id, edit_ids=edit_ids)
    add_games(game.family, [rows], {seat.player.name: seat.player_id for seat in game.seats})


def _find_players(family: Family, names: Sequence[str], identities: Sequence[Sequence[str]]) -> list[Player]:
    """Return a player for each seat. Whoever has left the roster since is added again."""
    owners = {identity: player for player in roster(family, retired=True) for identity in player.identities}
    players = list[Player]()
    for name, own in zip(names, identities, strict=True):
        known = (owners[identity] for identity in own if identity in owners)
        players.append(next((p for p in known if p not in players), None) or find_or_add_player(family, name))
    db.session.flush()
    return players
