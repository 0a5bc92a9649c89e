"""Settles a stored game of which a file has another copy, and undoes that. Call these inside `writing`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from uuid import uuid4

from sqlalchemy import delete, select, update

from ...games.details import StartTimes
from ...games.players import find_or_add_player, roster
from ...models import (
    Base,
    Change,
    DraftEntry,
    Family,
    Game,
    Hand,
    IdempotencyKey,
    Import,
    Json,
    LogEntry,
    Player,
    ReplacedGame,
    Seat,
    SyncStatus,
    add_mark,
    db,
    joined_marks,
    new_id,
    new_mark,
)
from ..formats.native.restore import restore_game
from .copies import binned_copy, describe_whole, stored_copy, uuid_of_copy
from .database_rows import GameRows, RowBuilder, insert_rows, place_in_cups
from .locations import Location
from .plan import CheckedGame, OtherCopy

#: What belongs to this server's copy, whichever state it is in.
_KEPT = (
    *("id", "family_id", "uuid", "fingerprint"),
    *("series", "round", "guest_secret", "view_secret", "scorers_from", "own_cards_only"),
)


def overrule(copy: OtherCopy) -> list[str]:
    """Make the stored game a later state of the file's copy, and return the marks that it gains."""
    game = db.session.get_one(Game, copy.stored.id)
    game.marks = joined_marks(copy.marks, game.marks)
    add_mark(game, new_mark())
    return [mark for mark in game.marks if mark not in copy.stored.marks]


def split_off(copy: OtherCopy, taken: Collection[str]) -> Sequence[str]:
    """Make the stored game one of its own, and return the keys that it leaves to the file's copy."""
    game = db.session.get_one(Game, copy.stored.id)
    uuid = uuid_of_copy(copy.stored.keys[-1], game.marks)
    game.uuid = str(uuid4()) if uuid in taken else uuid
    game.fingerprint, game.sync_status = None, SyncStatus.ONLY_HERE
    return copy.stored.keys


def replace_game(rows: GameRows, players: Mapping[str, int], batch: Import) -> None:
    """Replace the stored game that has these rows' id, and keep what it was for undoing the import."""
    game = db.session.get_one(Game, rows.id)
    before = {
        "game": describe_whole(game),
        "identities": [seat.player.identities for seat in game.seats],
        "whereabouts": game.sync_status,
    }
    marks = joined_marks(game.marks, rows.game["marks"])
    db.session.add(ReplacedGame(import_id=batch.id, game_id=game.id, before=before, mark=marks[-1]))
    _overwrite(game, rows, [players[name] for name in rows.names], marks=marks)


def replaced_games(batch: Import) -> list[tuple[ReplacedGame, Game]]:
    query = select(ReplacedGame, Game).join(Game).where(ReplacedGame.import_id == batch.id)
    return [(replaced, game) for replaced, game in db.session.execute(query)]


def edited_since(replaced: ReplacedGame, game: Game) -> bool:
    return game.marks[-1:] != (replaced.mark,)


def put_back(family: Family, batch: Import) -> None:
    """Give the games that the import replaced their old states. One edited since leaves a copy in the bin."""
    builder = RowBuilder(family.id)
    for replaced, game in replaced_games(batch):
        if edited_since(replaced, game):
            _copy_to_bin(game, builder)
        record = restore_game(replaced.before["game"], None, Location())
        players = _find_players(family, record.names, replaced.before["identities"])
        rows = builder.pack(CheckedGame.as_it_stands(game.id, record))
        place_in_cups(family, [rows])
        _overwrite(game, rows, [player.id for player in players], sync_status=replaced.before["whereabouts"])


def _copy_to_bin(game: Game, builder: RowBuilder) -> None:
    record = replace(binned_copy(stored_copy(game)), uuid=None)
    start = StartTimes(game.family_id).at(game.started_at, zoneless=game.zoneless)
    rows = builder.pack(replace(CheckedGame.as_it_stands(new_id(), record), started_at=start))
    players = {name: seat.player_id for name, seat in zip(record.names, game.seats, strict=True)}
    rows.game["cup_id"] = game.cup_id
    builder.insert([rows], None, players)


def _find_players(family: Family, names: Sequence[str], identities: Sequence[Sequence[str]]) -> list[Player]:
    """Return a player for each seat. Whoever has left the roster since is added again."""
    owners = {identity: player for player in roster(family, retired=True) for identity in player.identities}
    players = list[Player]()
    for name, own in zip(names, identities, strict=True):
        known = (owners[identity] for identity in own if identity in owners)
        players.append(next((p for p in known if p not in players), None) or find_or_add_player(family, name))
    db.session.flush()
    return players


def _overwrite(game: Game, rows: GameRows, player_ids: Sequence[int], **columns: object) -> None:
    """Give the game these rows. Steps keep their ids, so that a hand waiting on a phone finds its place."""
    old = sorted([row.position for row in game.hands] + [row.position for row in game.changes])
    highest = max([game.base_version, *old])
    steps = len(rows.others.get(Hand, ())) + len(rows.others.get(Change, ()))
    positions = dict(zip(range(1, steps + 1), chain(old, count(highest + 1)), strict=False))
    # The ids of dropped steps must never come again, so the numbers move as they do in a restore.
    shift = highest - game.base_version if steps < len(old) else 0
    version = game.version + shift + 1
    numbers = {
        "base_version": game.base_version + shift,
        "version": version,
        "revision": game.revision + shift + 1,
    }

    def placed(model: type[Base], row: Json) -> Json:
        position = {"position": positions[row["position"]]} if "position" in row else {}
        return {**row, **position, **({"version": version} if model is Hand else {}), "game_id": game.id}

    seats = [{**seat, "player_id": player} for seat, player in zip(rows.seats, player_ids, strict=True)]
    tables: dict[type[Base], Sequence[Json]] = {Seat: seats, **rows.others}
    for model in (Seat, Hand, Change, DraftEntry, LogEntry):
        db.session.execute(delete(model).where(model.game_id == game.id))
    insert_rows({model: [placed(model, row) for row in own] for model, own in tables.items()})
    hands = select(Hand.position).where(Hand.game_id == game.id)
    db.session.execute(
        delete(IdempotencyKey).where(IdempotencyKey.game_id == game.id, IdempotencyKey.position.not_in(hands))
    )
    values = {column: value for column, value in rows.game.items() if column not in _KEPT}
    db.session.execute(update(Game).where(Game.id == game.id).values(values | numbers | columns))
    db.session.expire(game)
