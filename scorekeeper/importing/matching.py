"""Recognises what a family has already: a file's players, other copies of its games, and near matches."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, tzinfo
from enum import Enum, auto
from functools import cached_property
from hashlib import sha256
from itertools import chain, groupby, takewhile
from typing import NamedTuple
from uuid import NAMESPACE_OID, uuid5

from sqlalchemy import select

from ..games.log import log_of
from ..games.merging import FORMER_NAME
from ..games.names import name_key
from ..games.record import GameRecord, Rematch, read_game, write_game
from ..games.storing import record_game
from ..models import Game, Hand, Player, Seat, db, now
from ..rules.events import HandEvent
from ..rules.state import GameState
from .findings import free_name

#: Less than any change of date, and more than `StartTimes` moves a game to give it a time of its own.
SAME_START = timedelta(minutes=10)


class CopyAge(Enum):
    #: The stored state, or one that it has left behind.
    KNOWN = auto()
    LATER = auto()
    #: Each copy has an edit that the other lacks.
    DIVERGED = auto()


def age_of(given: Sequence[str], stored: Sequence[str]) -> CopyAge:
    """Return what a copy with the edit ids `given` is to the one with those `stored`."""
    if not given or given[-1:] == stored[-1:]:
        return CopyAge.KNOWN
    has_ours, have_theirs = bool(stored) and stored[-1] in given, given[-1] in stored
    # Both hold where each side has given up its own copy for the other's.
    if has_ours == have_theirs:
        return CopyAge.DIVERGED
    return CopyAge.LATER if has_ours else CopyAge.KNOWN


class StoredGame(NamedTuple):
    hands: int
    binned: bool
    #: Empty once the file has had its say about the game.
    id: str = ""
    #: Its uuid and fingerprint.
    keys: tuple[str, ...] = ()
    edit_ids: tuple[str, ...] = ()


def stored_games(family_id: str) -> dict[str, StoredGame]:
    """Return the family's games by uuid and by fingerprint."""
    columns = (Game.hand_count, Game.deleted_at.is_not(None), Game.id, Game.edit_ids)
    query = select(Game.uuid, Game.fingerprint, *columns).where(Game.family_id == family_id)
    stored = {}
    for uuid, fingerprint, hands, binned, game_id, edit_ids in db.session.execute(query):
        keys = (uuid, fingerprint) if fingerprint else (uuid,)
        stored[uuid] = StoredGame(hands, binned, game_id, keys, edit_ids)
        stored.setdefault(keys[-1], stored[uuid])
    return stored


def stored_copy(game: Game) -> tuple[GameRecord, GameState]:
    """Return the game as it would arrive in a file, and its state."""
    recorded = record_game(game, log=log_of(game)[::-1])
    return read_game(write_game(recorded.record)), recorded.state


def start_of(record: GameRecord) -> datetime:
    start = record.started_at or now()
    return start.replace(tzinfo=start.tzinfo or UTC)


def same_content(one: GameRecord, other: GameRecord) -> bool:
    """Return whether two copies say the same, whatever led to that and whatever their players are called."""

    def content(game: GameRecord) -> tuple[object, ...]:
        return (
            *(len(game.players), game.joined_later, game.first_dealer or 0, game.rules, game.timeline),
            *(game.place, game.note, bool(game.deleted_at), game.unfinished_hand, game.skipped),
            game.in_cup and (game.cup, game.in_cup.decisions),
        )

    # Two imports of one sheet that has no date are each dated when they were made.
    unedited = len(one.edit_ids) == len(other.edit_ids) == 1
    return content(one) == content(other) and (unedited or abs(start_of(one) - start_of(other)) < SAME_START)


def has_hands_of(game: GameRecord, other: GameRecord) -> bool:
    """Return whether each hand of `other` is in the game too, if only as undone or before a correction."""

    def scores(copy: GameRecord) -> set[tuple[object, ...]]:
        hands = [(s.event.id, s.event.results) for s in copy.timeline if isinstance(s.event, HandEvent)]
        hands += [(entry.step, entry.before) for entry in copy.log if not isinstance(entry.before, bool)]
        return {(step, *sorted((seat, r.points) for seat, r in results.items())) for step, results in hands}

    return scores(game) >= scores(other)


def fingerprint(names: Sequence[str], rows: Sequence[Sequence[int | None]], day: datetime | None) -> str:
    """Return a digest of the game that ignores the order of its columns, and of day and month."""
    columns = sorted((name_key(name), [row[seat] or 0 for row in rows]) for seat, name in enumerate(names))
    when = day and (day.year, sorted((day.month, day.day)))
    return sha256(json.dumps([columns, when]).encode()).hexdigest()[:32]


def uuid_of_copy(key: str, edit_ids: Sequence[str]) -> str:
    """Return a uuid for one state of the game with this key. Every place comes to the same one."""
    return str(uuid5(NAMESPACE_OID, f"{key}{edit_ids[-1:]}"))


def binned_copy(record: GameRecord) -> GameRecord:
    """Return the copy as a game of its own, in the bin."""
    uuid = uuid_of_copy(record.fingerprint or record.uuid or "", record.edit_ids)
    return replace(record, uuid=uuid, fingerprint=None, rematch=Rematch(), deleted_at=now())


class Likeness(NamedTuple):
    """What a game is compared by, where no key says that it is the same."""

    #: By the player's `name_key`. None where it is not known.
    totals: Mapping[str, int | None]
    winners: frozenset[str]
    day: date | None
    #: Only where an app has stated it, which no two games share.
    start: datetime | None
    hand_count: int
    #: The points of each hand, in rising order. They are not loaded for games that were scored here.
    hands: Sequence[tuple[int, ...]] = ()

    @classmethod
    def of(cls, record: GameRecord, state: GameState, zone: tzinfo) -> "Likeness":
        keys, start = [name_key(name) for name in record.players], record.started_at
        totals = {keys[each.seat]: each.total if each.total_known else None for each in state.standings}
        hands = [tuple(sorted(result.points for result in hand.results.values())) for hand in record.hands]
        exact, day = (start, start.astimezone(zone)) if start and start.tzinfo else (None, start)
        winners = frozenset(keys[seat] for seat in state.winners)
        return cls(totals, winners, day.date() if day else None, exact, len(hands), hands)

    @property
    def results(self) -> list[tuple[str, object]]:
        """Each player with their total or, in a game without any, with its day."""
        scored = any(total is not None for total in self.totals.values())
        return [(name, total if scored else self.day) for name, total in self.totals.items()]

    def is_said_by(self, stored: "Likeness") -> bool:
        """Return whether this adds nothing to the stored game."""
        hands = (
            not self.hands
            or self.hands == stored.hands
            or (not stored.hands and self.hand_count == stored.hand_count)
        )
        agrees = self.totals == stored.totals and self.winners in (frozenset(), stored.winners)
        return agrees and hands and self.day == stored.day


class NearMatches:
    """Finds the stored game that a file's game nearly is: mended in a cell or a name, or played on."""

    def __init__(self, family_id: str, zone: tzinfo, claimed: Collection[str]) -> None:
        """The `claimed` games are in the file as they are stored, so no other game there is one of them."""
        self._family_id, self._zone, self._claimed = family_id, zone, set(claimed)
        #: The games that came in one import with a claimed game, and so from an earlier state of this file.
        self._related = set[str]()

    @cached_property
    def games(self) -> dict[str, Likeness]:
        """The family's games outside the bin, by id."""
        listed = (Game.family_id == self._family_id, Game.deleted_at.is_(None))
        about = (Game.id, Game.import_id, Game.started_at, Game.zoneless, Game.undated, Game.hand_count)
        seats = select(*about, Player.name_key, Seat.total, Seat.total_known, Seat.won).select_from(Game)
        seats = seats.join(Seat).join(Player).where(*listed, Seat.rank.is_not(None)).order_by(Game.id)
        imported = select(Hand.game_id, Hand.results).join(Game).where(*listed, Game.fingerprint.is_not(None))
        hands, games, imports = defaultdict[str, list[tuple[int, ...]]](list), {}, {}
        for game_id, results in db.session.execute(imported.where(~Hand.deleted).order_by(Hand.position)):
            hands[game_id].append(tuple(sorted(result.points for result in results.values())))
        for game_id, own in groupby(db.session.execute(seats), lambda seat: seat.id):
            game, *_ = rows = list(own)
            start = game.started_at if game.zoneless else game.started_at.astimezone(self._zone)
            day, exact = (None, None) if game.undated else (start.date(), None if game.zoneless else start)
            totals = {row.name_key: row.total if row.total_known else None for row in rows}
            winners = frozenset(row.name_key for row in rows if row.won)
            games[game_id] = Likeness(totals, winners, day, exact, game.hand_count, hands[game_id])
            imports[game_id] = game.import_id
        db.session.rollback()
        earlier = {imports.get(game_id) for game_id in self._claimed} - {None}
        self._related = {game_id for game_id, import_id in imports.items() if import_id in earlier}
        return games

    @cached_property
    def _index(self) -> dict[object, list[str]]:
        index = defaultdict[object, list[str]](list)
        for game_id, game in self.games.items():
            for clue in _clues(game) if game_id not in self._claimed else ():
                index[clue].append(game_id)
        return index

    def claim(self, game: Likeness) -> str | None:
        """Return the id of the nearest stored game, if one is near. It is then no match for another."""
        shared = Counter(chain.from_iterable(self._index.get(clue, ()) for clue in _clues(game)))
        for game_id, _ in shared.most_common(200):
            if game_id not in self._claimed and _is_near(game, self.games[game_id], game_id in self._related):
                self._claimed.add(game_id)
                return game_id
        return None


def _clues(game: Likeness) -> Iterator[object]:
    yield from game.results
    yield from enumerate(game.hands[:4])
    yield from filter(None, [game.start, game.day])


def _equal_at_first(one: Sequence[object], other: Sequence[object]) -> int:
    return sum(takewhile(bool, (a == b for a, b in zip(one, other, strict=False))))


def _is_near(game: Likeness, stored: Likeness, related: bool) -> bool:
    players, same_day = max(len(game.totals), len(stored.totals)), bool(game.day) and game.day == stored.day
    any_day = same_day or None in (game.day, stored.day)
    if len(game.totals.keys() & stored.totals.keys()) < players - 1:
        return False
    if game.start and game.start == stored.start:
        return True
    if game.hands and stored.hands:
        # A hand may have been mended, put in or taken out, and a running total changes two.
        one, other, shorter = game.hands, stored.hands, min(len(game.hands), len(stored.hands))
        ends = _equal_at_first(one, other) + _equal_at_first(one[::-1], other[::-1])
        alike = min(shorter, max(ends, sum(a == b for a, b in zip(one, other, strict=False))))
        return alike >= max(shorter - 2, shorter / 2) and (
            alike >= 5 or (any_day and (alike > 1 or same_day))
        )
    equal = len(set(game.results) & set(stored.results))
    # Two players have equal totals in two games by chance too often.
    sure = related or players > 2
    if equal == players:
        return any_day or sure
    return equal == players - 1 and (same_day or (any_day and sure))


def match_by_identity(players: Sequence[Player], given: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Return the names to import people under, by their names in the file, where identities settle that.

    Someone unknown whose namesake here is another of the file's players gets a number after the name.
    """
    owners = {identity: player for player in players for identity in player.identities}
    owners = {identity: player for identity, player in owners.items() if not identity.startswith(FORMER_NAME)}
    names = {}
    for written, identities in given.items():
        # Several, if the other side has merged people whom this one keeps apart.
        if found := [owners[identity] for identity in identities if identity in owners]:
            names[written] = min(found, key=lambda player: player.name_key != name_key(written)).name
    claimed = set(map(name_key, names.values()))
    taken = {player.name_key for player in players} | set(map(name_key, given))
    for written in given:
        if written not in names and name_key(written) in claimed:
            names[written] = free_name(written, taken)
            taken.add(name_key(names[written]))
    return names


def learn_identities(
    players: Sequence[Player], given: Sequence[tuple[Player, Sequence[str]]], added: Collection[Player]
) -> list[str]:
    """Give players those of their identities in a file that nobody has yet, and return these.

    The players just `added` take them in place of their own.
    """
    owned = {identity for player in players for identity in player.identities}
    learnt, without_own = list[str](), set(added)
    for player, identities in given:
        if new := tuple(identity for identity in dict.fromkeys(identities) if identity not in owned):
            player.identities = new if player in without_own else player.identities + new
            without_own.discard(player)
            owned.update(new)
            learnt += new
    return learnt
