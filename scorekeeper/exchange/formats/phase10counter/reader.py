"""Makes games of a backup: hand by hand where its scores line up, and otherwise by totals and phases."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from ....games.starting import checked_head_starts
from ....rules.editions import EDITIONS
from ....rules.events import End, Event, HeadStart
from ....rules.problems import Refused, quote, refuse
from ....rules.ruleset import MAX_PLAYERS, MIN_PLAYERS, Rules
from ...importing.incoming import IncomingGame, fingerprint, totals_only_events
from ...importing.locations import Location
from ...importing.reading import Reading
from ...limits import MAX_NOTE, SIGNED_TOTALS
from ...sheets.dates import YEARS
from ..seat_names import seat_names
from .database import CountedGame, load_games
from .hands import hands_of

_EDITIONS = {"standard": "classic", "flip": "flip", "masters": "masters"}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def read_backup(data: bytes, reading: Reading) -> None:
    reading.format = "phase10counter"
    games = load_games(data)
    if not games:
        raise refuse("counter_empty")
    for number, game in enumerate(games, 1):
        reading.add(partial(_game, game, number, reading))


def _game(game: CountedGame, number: int, reading: Reading) -> IncomingGame | None:
    title = reading.shortened(game.name, MAX_NOTE, Location(game=number))
    at, players = Location(game=number, title=quote(title)), game.players.values()
    if not MIN_PLAYERS <= len(players) <= MAX_PLAYERS:
        reading.note("play_player_count", at, least=MIN_PLAYERS, most=MAX_PLAYERS, count=len(players))
        return None
    totals = [sum(player.points) for player in players]
    if not all(total in SIGNED_TOTALS for total in totals):
        reading.note("total_impossible", at)
        return None
    rules = _rules(game, at, reading)
    # Under rules with fewer phases, the boxes of the others mean nothing.
    ticked = [{phase.number for phase in rules.phases}.intersection(player.ticked) for player in players]
    if not any(totals) and not any(ticked):
        reading.note("game_not_begun", at)
        return None
    events = hands_of(rules, [player.points for player in players], ticked)
    if not events:
        reading.note("scores_out_of_line", at)
        events = _without_hands(rules, totals, ticked)
    names, start = seat_names([player.name for player in players], at, reading), _moment(game.created)
    record = IncomingGame(
        names,
        rules,
        events,
        at,
        start,
        note=title,
        fingerprint=reading.numbered(fingerprint(names, [totals], start)),
        ended_at=_moment(max(game.created, game.last_score)) if start else None,
    )
    if not record.replay().ended and reading.choices.get("unfinished") == "end":
        record.events.append(End(id=len(events) + 1))
    return record


def _rules(game: CountedGame, at: Location, reading: Reading) -> Rules:
    """Return the rules that the user chose, or else those of the game's type."""
    chosen = reading.choices.rules_for(len(game.players))
    if reading.choices.rules:
        return chosen
    if game.kind not in _EDITIONS:
        reading.note("game_type_unknown", at, text=quote(game.kind))
    return replace(EDITIONS[_EDITIONS.get(game.kind, "classic")], decks=chosen.decks)


def _without_hands(rules: Rules, totals: Sequence[int], ticked: Sequence[Collection[int]]) -> list[Event]:
    """Return a finished game if someone has every phase, and otherwise one that carries on from here."""
    finishers = [seat for seat, done in enumerate(ticked) if len(done) == len(rules.phases)]
    if not any(ticked):
        # Someone has laid by now, so the boxes were not used, and only the totals are known.
        return totals_only_events(totals, [])
    if not finishers:
        numbers = [phase.number for phase in rules.phases]
        behind = [sorted(done) if rules.progress.players_choose else numbers[: len(done)] for done in ticked]
        starts = [
            HeadStart(seat=seat, completed=(*done,), points=totals[seat]) for seat, done in enumerate(behind)
        ]
        # In ten hands, for one, nobody can be ahead of the others.
        with suppress(Refused):
            changes = checked_head_starts(starts, [""] * len(starts), rules)
            return [replace(change, id=position) for position, change in enumerate(changes, 1)]
    best = [seat for seat in finishers if totals[seat] == min(totals[other] for other in finishers)]
    # The app does not know who won a tie-break.
    return totals_only_events(totals, [] if best[1:] else best, [len(done) for done in ticked])


def _moment(milliseconds: int) -> datetime | None:
    with suppress(OverflowError):
        moment = _EPOCH + timedelta(milliseconds=milliseconds)
        return moment if milliseconds > 0 and moment.year in YEARS else None
    return None
