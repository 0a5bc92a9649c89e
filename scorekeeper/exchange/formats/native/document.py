"""The whole family as one JSON document."""

from collections.abc import Sequence
from functools import partial

from ....games.families import MAX_FAMILY_NAME
from ....games.loading import MAX_HANDS
from ....games.names import clean_name, clean_text
from ....games.players import PLAYER_COLOURS, roster
from ....games.rule_sets import rule_sets
from ....models import Family, Json, now
from ....rules.editions import CLASSIC
from ....rules.problems import refuse
from ....rules.shapes import switch, text, whole_number
from ...home_url import clean_home_url
from ...importing.incoming import IncomingGame
from ...importing.locations import Location
from ...importing.reading import Reading
from ...limits import MAX_IDENTITIES, MAX_LISTED, check_games
from ..json_fields import compact_json, expect_list, expect_object, within
from . import FORMAT, VERSION
from .restore import read_token, restore_game, rules_from

_MAX_EMOJI = 40
_USUAL_RULES = CLASSIC.to_dict()


def document_head(family: Family) -> Json:
    """Return all of the document but its games."""
    players = roster(family, retired=True)
    return {
        "format": FORMAT,
        "version": VERSION,
        "exported_at": now().isoformat(timespec="seconds"),
        "family": {"name": family.name},
        "players": [
            {"name": player.name, "colour": player.colour, "emoji": player.emoji, "retired": player.retired}
            for player in players
        ],
        "identities": {player.name: player.identities[:MAX_IDENTITIES] for player in players},
        "rule_sets": [
            {"name": saved.name, "rules": saved.rules, "default": saved.is_default}
            for saved in rule_sets(family)
        ],
        "usual_rules": _USUAL_RULES,
    }


def write_game(described: Json) -> bytes:
    return compact_json({k: v for k, v in described.items() if (k, v) != ("rules", _USUAL_RULES)}).encode()


def write_document(head: Json, games: Sequence[bytes]) -> bytes:
    """Return the document with a line per game, so that ordinary tools can search and compare it."""
    return b"".join([compact_json(head).encode()[:-1], b',"games":[\n', b",\n".join(games), b"\n]}\n"])


def check_version(version: object) -> None:
    if whole_number("version", version, range(1, 10**9)) > VERSION:
        raise refuse("newer_export", version=version, known=VERSION)


def is_document(data: Json) -> bool:
    return data.get("format") == FORMAT


def read_document(data: Json, reading: Reading) -> None:
    reading.format = "export"
    check_version(data.get("version"))
    games = expect_list("games", data.get("games"))
    check_games(len(games))
    name = expect_object("family", data.get("family")).get("name") or ""
    reading.family_name = clean_text("name", text("name", name), MAX_FAMILY_NAME)
    players, saved = (expect_list(field, data.get(field), limit) for field, limit in MAX_LISTED.items())
    with within("players"):
        reading.roster = [_player(expect_object("players", player)) for player in players]
    with within("rule_sets"):
        reading.rule_sets = [_rule_set(expect_object("rule_sets", rule_set)) for rule_set in saved]
    with within("identities"):
        reading.identities = _identities(expect_object("identities", data.get("identities")))
    if home_url := data.get("home_url"):
        reading.home_url = clean_home_url(text("home_url", home_url))
    for index, game in enumerate(games):
        reading.add(partial(_game, game, data.get("usual_rules"), index))


def _game(data: object, usual_rules: object, index: int) -> IncomingGame:
    with within(f"games[{index}]"):
        return restore_game(expect_object("games", data), usual_rules, Location(game=index + 1), MAX_HANDS)


def _player(data: Json) -> Json:
    return {
        "name": clean_name(text("name", data.get("name"))),
        "colour": whole_number("colour", data.get("colour", 0), range(PLAYER_COLOURS)),
        "emoji": clean_text("emoji", text("emoji", data.get("emoji") or ""), _MAX_EMOJI),
        "retired": switch("retired", data.get("retired", False)),
    }


def _identities(data: Json) -> dict[str, tuple[str, ...]]:
    expect_list("identities", list(data), MAX_LISTED["players"])
    return {
        clean_name(name): tuple(
            token
            for given in expect_list("identities", listed, MAX_IDENTITIES)
            if (token := read_token("identities", given))
        )
        for name, listed in data.items()
    }


def _rule_set(data: Json) -> Json:
    return {
        "name": clean_name(text("name", data.get("name"))),
        "rules": rules_from(data.get("rules")).to_dict(),
        "is_default": switch("default", data.get("default", False)),
    }
