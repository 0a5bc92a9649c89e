"""The way back from `describe`. Nothing is trusted: the file may have been edited, or made up."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from ....games.cups import CupRecord, clean_cup_name
from ....games.entries import dump_entry, read_entry
from ....games.loading import MAX_EVENTS
from ....games.log import Action
from ....games.names import clean_names, clean_text, name_key
from ....games.upgrading import LoggedStep, tell_choices
from ....models import MAX_MARKS, Json
from ....rules.cards import format_cards, format_groups, parse_cards, parse_groups, require_numbers
from ....rules.events import (
    MAX_ADJUSTMENT_NOTE,
    Adjust,
    ChangeEvent,
    ChangeKind,
    CorrectRules,
    Event,
    HandEvent,
    read_change,
)
from ....rules.hands import POINTS, Result
from ....rules.options import load_rules
from ....rules.problems import quote, refuse
from ....rules.ruleset import MAX_PHASES, MAX_PLAYERS, MIN_PLAYERS, Rules
from ....rules.shapes import Context, Dialect, switch, text, whole_number
from ....storage.codec import dump_results
from ...importing.incoming import IncomingGame
from ...importing.locations import Location
from ...limits import MAX_IDENTITIES, MAX_NOTE, MAX_PLACE
from ..json_fields import expect_list, expect_object, within

_PHASES = range(1, MAX_PHASES + 1)
_STEPS = range(1, MAX_EVENTS + 1)
_KINDS = ("hand", "tiebreak", *ChangeKind)


class _Seats:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = clean_names(names)
        self.first_seats = list[int]()
        self._exact = {name: seat for seat, name in enumerate(self.names)}
        self._by_key = {name_key(name): seat for seat, name in enumerate(self.names)}

    def seat(self, name: str, *, new: bool = False) -> int:
        return self.one(name)

    def name(self, seat: int) -> str:
        return self.names[seat]

    def one(self, name: object) -> int:
        given = text("player", name)
        seat = self._exact[given] if given in self._exact else self._by_key.get(name_key(given))
        if seat is None:
            raise refuse("unknown_player", player=quote(name))
        return seat

    def many(self, field: str, names: object) -> tuple[int, ...]:
        return tuple(dict.fromkeys(map(self.one, expect_list(field, names))))

    def keyed(self, field: str, data: object) -> dict[int, Any]:
        found = dict[int, Any]()
        for name, value in expect_object(field, data).items():
            if self.one(name) in found:
                raise refuse("same_player", player=quote(name))
            found[self.one(name)] = value
        return found


def restore_game(data: Json, usual_rules: object, at: Location, max_hands: int = MAX_EVENTS) -> IncomingGame:
    """Return the game that `describe_game` described. Raises `Refused` at its first fault."""
    names = expect_list("players", data.get("players"))
    timeline = expect_list("timeline", data.get("timeline"))
    if len(timeline) > MAX_EVENTS:
        raise refuse("too_many_events", limit=MAX_EVENTS)
    seats = _Seats([text("players", name) for name in names[: MAX_PLAYERS + len(timeline) + MAX_EVENTS]])
    late = frozenset(seats.many("joined_later", data.get("joined_later")))
    if not MIN_PLAYERS <= len(names) - len(late) <= MAX_PLAYERS:
        raise refuse("player_count", least=MIN_PLAYERS, most=MAX_PLAYERS, count=len(names) - len(late))
    seats.first_seats = [seat for seat in range(len(names)) if seat not in late]
    rules = rules_from(data.get("rules") or usual_rules)
    events, undone = [], set()
    for position, given in enumerate(timeline, 1):
        with within(f"timeline[{position - 1}]"):
            event = expect_object("timeline", given)
            events.append(_event(event, position, seats))
            if switch("undone", event.get("undone", False)):
                undone.add(position)
    if sum(isinstance(event, HandEvent) and event.id not in undone for event in events) > max_hands:
        raise refuse("too_many_hands", limit=max_hands)
    dealer = seats.one(data.get("first_dealer") or names[0])
    log = [
        _logged(expect_object("log", entry), events, seats) for entry in expect_list("log", data.get("log"))
    ]
    steps = [LoggedStep(entry["action"], entry["position"], entry["before"]) for entry in log]
    untold = {position for position, given in enumerate(timeline, 1) if given.get("given") is None}
    chosen = tell_choices(rules, seats.first_seats, dealer, events, undone, steps, untold)
    events = [chosen.get(event.id, event) for event in events]
    corrected = [e.rules for e in events if isinstance(e, CorrectRules) and e.id not in undone]
    rematch = expect_object("rematch", data.get("rematch"))
    totals = seats.keyed("totals", expect_object("outcome", data.get("outcome")).get("totals"))
    return IncomingGame(
        seats.names,
        rules,
        events,
        at,
        _moment("started_at", data.get("started_at")),
        place=clean_text("place", text("place", data.get("place") or ""), MAX_PLACE),
        note=clean_text("note", text("note", data.get("note") or ""), MAX_NOTE, lines=True),
        undated=switch("undated", data.get("undated", False)),
        cup=_cup(data),
        dealer=dealer,
        uuid=read_token("uuid", data.get("uuid")),
        fingerprint=read_token("fingerprint", data.get("fingerprint")),
        totals={seat: total for seat, total in totals.items() if isinstance(total, int)},
        late=late,
        undone=frozenset(undone),
        ended_at=_instant("ended_at", data.get("ended_at")),
        deleted_at=_instant("deleted_at", data.get("deleted_at")),
        rematch_of=read_token("of", rematch.get("of")),
        round=whole_number("round", rematch.get("round", 1), range(1, 10**6)),
        skipped=seats.many("skipped", data.get("skipped")),
        draft=_draft(seats.keyed("unfinished_hand", data.get("unfinished_hand")), [rules, *corrected][-1]),
        log=log,
        marks=_marks(text("marks", data.get("marks") or "")),
        stored_elsewhere=True,
    )


def rules_from(data: object) -> Rules:
    with within("rules"):
        try:
            return load_rules(expect_object("rules", data))
        except RecursionError:
            raise refuse("expected_object", field="rules") from None


def read_token(field: str, value: object) -> str | None:
    if value is not None and not re.fullmatch(r"[\w-]{1,64}", text(field, value), re.ASCII):
        raise refuse("expected_id", field=field, text=quote(value))
    return None if value is None else str(value).lower()


def _cup(data: Json) -> CupRecord | None:
    name = clean_cup_name(text("cup", data.get("cup") or ""))
    listed = expect_list("cup_identities", data.get("cup_identities"), MAX_IDENTITIES)
    identities = tuple(token for given in listed if (token := read_token("cup_identities", given)))
    awarded = switch("ends_cup", data.get("ends_cup", False))
    decisions = whole_number("cup_decisions", data.get("cup_decisions", int(awarded)), range(10**6))
    return CupRecord(name, identities, decisions) if name else None


def _marks(given: str) -> tuple[str, ...]:
    if not re.fullmatch(r"[a-z0-9 ]*", given) or re.search(r"\w{65}", given):
        raise refuse("expected_id", field="marks", text=quote(given))
    return tuple(given.rsplit(maxsplit=MAX_MARKS)[-MAX_MARKS:])


def _event(data: Json, position: int, seats: _Seats) -> Event:
    kind = data.get("type")
    if kind not in _KINDS:
        raise refuse("unknown_choice", field="type", text=quote(kind), known=", ".join(_KINDS))
    if kind in ("hand", "tiebreak"):
        return HandEvent(position, _results(data.get("results"), seats), kind == "tiebreak")
    change = read_change(ChangeKind(kind), position, data, Context(Dialect.FILE, seats))
    if isinstance(change, Adjust):
        return replace(change, note=clean_text("note", change.note, MAX_ADJUSTMENT_NOTE))
    return change


def _results(data: object, seats: _Seats) -> dict[int, Result]:
    results = {
        seat: _result(expect_object("results", given)) for seat, given in seats.keyed("results", data).items()
    }
    if sum(result.out for result in results.values()) > 1:
        raise refuse("two_out")
    return results


def _result(data: Json) -> Result:
    phase, cards, melds = data.get("phase"), data.get("cards"), data.get("melds")
    result = Result(
        switch("out", data.get("out", False)),
        switch("laid", data.get("laid", False)),
        whole_number("points", data.get("points"), POINTS),
        None if phase is None else whole_number("phase", phase, _PHASES),
        _cards(text("cards", cards)) if cards else None,
        _melds(text("melds", melds)) if melds else None,
    )
    if result.out and (result.points or result.cards or not result.laid):
        raise refuse("out_with_points" if result.laid else "out_not_laid")
    return result


@lru_cache(maxsize=1024)
def _cards(given: str) -> str | None:
    return format_cards(parse_cards(given)) or None


def _melds(given: str) -> str | None:
    groups = parse_groups(given)
    require_numbers(card for group in groups for card in group)
    return format_groups(groups) or None


def _draft(entries: dict[int, Any], rules: Rules) -> dict[int, Json]:
    draft = {}
    for seat, given in entries.items():
        data = expect_object("unfinished_hand", given)
        # Its phase may be from before the rules were corrected.
        stale = not isinstance(data.get("phase"), int) or rules.phase(data["phase"]) is None
        draft[seat] = entry = dump_entry(read_entry({**data, "phase": None} if stale else data, rules))
        entry |= {
            key: read(entry[key]) or ""
            for key, read in (("cards", _cards), ("melds", _melds))
            if key in entry
        }
    return draft


def _logged(data: Json, events: Sequence[Event], seats: _Seats) -> Json:
    with within("log"):
        if data.get("action") not in list(Action):
            raise refuse(
                "unknown_choice", field="action", text=quote(data.get("action")), known=", ".join(Action)
            )
        step = whole_number("step", data.get("step"), range(1, max(1, len(events)) + 1))
        event = events[step - 1] if events else None
        about_hand = data["action"] not in (Action.CHANGED, Action.CHANGE_UNDONE)
        if not isinstance(event, HandEvent if about_hand else ChangeEvent):
            raise refuse("no_such_hand" if about_hand else "no_such_change")

        def results(given: object) -> Json | None:
            if not given or not isinstance(event, HandEvent):
                return None
            return dump_results(event.results if given is True else _results(given, seats))

        return {
            "at": _instant("at", data.get("at") or ""),
            "action": data["action"],
            "position": step,
            "number": whole_number("hand", data.get("hand"), _STEPS) if about_hand else None,
            "before": results(data.get("before")),
            "after": results(data.get("after")),
            "by_seat": seats.one(data["by"]) if data.get("by") else None,
        }


def _moment(field: str, value: object) -> datetime | None:
    if value is None:
        return None
    with suppress(ValueError):
        moment = datetime.fromisoformat(text(field, value))
        if 1800 < moment.year < 3000:
            return moment
    raise refuse("expected_moment", field=field, text=quote(value))


def _instant(field: str, value: object) -> datetime | None:
    moment = _moment(field, value)
    return moment.replace(tzinfo=UTC) if moment and not moment.tzinfo else moment
