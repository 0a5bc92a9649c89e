"""Reads the BG Stats app's exports and .bgsplay files. It has no specification, so little is assumed."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

from ..exporting.bgstats import PHASE_10
from ..exporting.document import Head
from ..games.names import name_key
from ..games.record import MAX_STORED_NOTE, MAX_STORED_PLACE, GameRecord, timeline_of, within
from ..rules.events import MAX_NAME, Totals
from ..rules.problems import N_, Nn_, quote, refuse
from ..rules.shapes import as_list, as_object
from .dates import Calendar, WrittenDate
from .findings import AnswerField, Findings, IncomingGame, Location, free_name
from .limits import check_games
from .matching import fingerprint
from .options import ImportOptions
from .sheets.cells import TOTALS, read_score, read_whole

_SUM = re.compile(r"[-+]?[0-9.,]{1,20}(?:[-+][0-9.,]{1,20}){0,500}\+?")

Item = Mapping[str, object]


def read_bgstats(data: Item, options: ImportOptions, findings: Findings) -> tuple[list[IncomingGame], Head]:
    ours = {key for key, game in _by_id(data, "games").items() if _is_phase_10(game)}
    plays = _items(data, "plays")
    wanted = {number: play for number, play in enumerate(plays, 1) if _id(play.get("gameRefId")) in ours}
    if not wanted:
        raise refuse("no_phase_10_plays", N_("This BG Stats file has no plays of Phase 10."))
    check_games(len(wanted))
    if len(wanted) < len(plays):
        findings.note(
            None,
            "other_games",
            Nn_("One play of another game was left out.", "%(num)s plays of other games were left out."),
            count=len(plays) - len(wanted),
        )
    reader, games = _PlayReader(data, options, findings), []
    for number, play in wanted.items():
        at = Location(game=number)
        with within(f"plays[{number - 1}]"):
            scores = _items(play, "playerScores")
        if _is_set(play.get("ignored")):
            findings.note(
                at, "play_ignored", N_("BG Stats ignores this play in its statistics, so it was left out.")
            )
        elif findings.has_enough_players(len(scores), at):
            games.append(IncomingGame(reader.record(play, scores, at), at))
    return games, Head(identities=reader.identities, anonymous=(*reader.anonymous,))


class _PlayReader:
    def __init__(self, data: Item, options: ImportOptions, findings: Findings) -> None:
        self._options, self._findings = options, findings
        self._players, self._places = _by_id(data, "players"), _by_id(data, "locations")
        self._calendar = Calendar((), options, findings)
        #: By the app's id, since two of its players may have one name.
        self._names, self._taken = dict[str, str](), set[str]()
        self.identities, self.anonymous = dict[str, tuple[str, ...]](), dict[str, None]()

    def record(self, play: Item, scores: list[Item], at: Location) -> GameRecord:
        orders = [order for score in scores if isinstance(order := score.get("seatOrder"), int | float)]
        if len(orders) == len(scores) and min(orders) > 0:
            scores = [scores[index] for index in sorted(range(len(scores)), key=orders.__getitem__)]
        names = self._seat_names([_id(score.get("playerRefId")) for score in scores], at)
        totals = [
            self._total(score.get("score"), names[seat], at._replace(column=seat + 1))
            for seat, score in enumerate(scores)
        ]
        winners = [seat for seat, score in enumerate(scores) if _is_set(score.get("winner"))]
        written = _text(play.get("playDate")) or _text(play.get("entryDate"))
        start, uuid = self._calendar.read(WrittenDate(written, at, strict=True)), _uuid(play)
        place = _text(self._places.get(_id(play.get("locationRefId")), {}).get("name"))
        return GameRecord(
            uuid=uuid,
            started_at=start,
            ended_at=_end(start, play.get("durationMin")),
            place=self._findings.shortened(place, MAX_STORED_PLACE, at),
            note=self._findings.shortened(_text(play.get("comments")), MAX_STORED_NOTE, at),
            fingerprint=None if uuid else fingerprint(names, [totals], start),
            rules=self._options.rules_for(len(names)),
            players=names,
            timeline=timeline_of([Totals.of(totals, winners)]),
        )

    def _seat_names(self, ids: Sequence[str], at: Location) -> tuple[str, ...]:
        for key in (key for key in ids if key not in self._names and key in self._players):
            player = self._players[key]
            if name_key(name := self._findings.shortened(_text(player.get("name")), MAX_NAME, at)):
                self._names[key] = name = free_name(name, self._taken)
                self._taken.add(name_key(name))
                if (uuid := _uuid(player)) and not _is_set(player.get("isAnonymous")):
                    self.identities[name] = (uuid,)
        # The app's one anonymous player may take several seats.
        names = self._findings.seat_names([self._names.get(key, "") for key in ids], at)
        for key, name in zip(ids, names, strict=True):
            if key not in self._names or _is_set(self._players[key].get("isAnonymous")):
                self.anonymous[name] = None
        return names

    def _total(self, score: object, name: str, at: Location) -> int | None:
        written = "".join(str(score).split()) if isinstance(score, str | int | float) else "?"
        if score is None or not written:
            return None
        terms = re.findall(r"([-+]?)([^-+]+)", written) if _SUM.fullmatch(written) else []
        numbers = [(sign, read_whole(term)) for sign, term in terms]
        if numbers and all(number is not None for _, number in numbers):
            total = sum(-(number or 0) if sign == "-" else number or 0 for sign, number in numbers)
            if abs(total) in TOTALS:
                return total
        field = AnswerField(f"cell.{at.key}", label=name)
        answer = read_score(given) if (given := self._options.get(field.key)) else None
        self._findings.ask(
            at,
            "cell_unreadable",
            N_("“%(text)s” cannot be read as a whole number of points."),
            [field],
            answered=bool(answer),
            text=quote(written),
        )
        return answer.points if answer else None


def _items(data: Item, key: str) -> list[Item]:
    return [as_object(key, item or {}) for item in as_list(key, data.get(key) or ())]


def _by_id(data: Item, key: str) -> dict[str, Item]:
    return {own: item for item in _items(data, key) if (own := _id(item.get("id")))}


def _uuid(item: Item) -> str | None:
    uuid = _text(item.get("uuid")).lower()
    return uuid if re.fullmatch(r"[\w-]{1,64}", uuid, re.ASCII) else None


def _id(value: object) -> str:
    """Return the same text for 1, 1.0 and "1"."""
    return str(value).removesuffix(".0") if isinstance(value, int | float | str) else ""


def _is_phase_10(game: Item) -> bool:
    if game.get("bggId") not in (None, 0, "0", ""):
        return game["bggId"] in (PHASE_10, str(PHASE_10))
    return re.fullmatch(r"phase ?(10|ten)", name_key(_text(game.get("name")))) is not None


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _is_set(value: object) -> bool:
    return value in (True, "true", "1")


def _end(start: datetime | None, minutes: object) -> datetime | None:
    """Return when a play ended. Like its start, that is a time on the wall, which is stored as UTC."""
    if start and isinstance(minutes, int) and 0 < minutes < 24 * 60:
        return start.replace(tzinfo=UTC) + timedelta(minutes=minutes)
    return None
