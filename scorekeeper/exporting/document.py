"""The JSON export: a head that describes the family, and then a line for each game."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Annotated

from ..games.children import START_BONUSES, START_PHASES
from ..games.families import MAX_FAMILY_NAME
from ..games.names import clean_name
from ..games.players import PLAYER_COLOURS, roster
from ..games.record import MAX_IDENTITIES, GameRecord, Identities, RulesInFile, typed_text, write_game
from ..games.rule_sets import MAX_OWN_RULES, rule_sets
from ..models import Family, now
from ..rules.editions import CLASSIC
from ..rules.problems import N_, quote, refuse
from ..rules.shapes import Plain, text

FORMAT = "scorekeeper"
#: Raise this with any change that an older reader would misread, and go on reading the older versions.
VERSION = 1

#: What one file may hold to be imported. Exports are cut into parts that stay within this.
MEGABYTE = 1024 * 1024
MAX_FILE = 20 * MEGABYTE
MAX_UNPACKED = 100 * MEGABYTE
MAX_GAMES = 20_000

_ADDRESS = re.compile(
    r"(?P<scheme>https?://)?(?P<host>(?:[\w.-]{1,253}|\[[0-9a-f:.]{2,45}\])(?::[0-9]{1,5})?)(?:/(?!/)\S*)?",
    re.ASCII,
)


def clean_home_url(address: str) -> str:
    """Return the scheme, host and port of an address, or "" for an empty one. Raises `Refused`.

    The path is dropped, so a family's link may be given without its key being kept.
    """
    if found := _ADDRESS.fullmatch(address.strip().lower()):
        return (found["scheme"] or "http://") + found["host"]
    if address.strip():
        message = N_("“%(text)s” is not an address. Write it like http://192.168.1.20:8010.")
        raise refuse("not_an_address", message, text=quote(address))
    return ""


Name = Annotated[str, Plain(lambda name, value: clean_name(text(name, value)), {})]


@dataclass(frozen=True)
class ListedPlayer:
    name: Name
    colour: Annotated[int, range(PLAYER_COLOURS)] = 0
    emoji: Annotated[str, typed_text(40)] = ""
    retired: bool = False
    is_child: bool = False
    start_phase: Annotated[int, START_PHASES] = 1
    start_bonus: Annotated[int, START_BONUSES] = 0


@dataclass(frozen=True)
class ListedRules:
    name: Name
    rules: RulesInFile
    default: bool = False
    own_rules: Annotated[str, typed_text(MAX_OWN_RULES, lines=True)] = ""


@dataclass(frozen=True)
class ListedFamily:
    name: Annotated[str, typed_text(MAX_FAMILY_NAME)] = ""


@dataclass(frozen=True)
class Head:
    """What a file says besides its games."""

    family: ListedFamily = ListedFamily()
    players: tuple[ListedPlayer, ...] = ()
    #: Each player's `Player.identities`, by name.
    identities: Mapping[str, Identities] = field(default_factory=dict)
    rule_sets: tuple[ListedRules, ...] = ()
    #: The names that stand for nobody in particular.
    anonymous: tuple[Name, ...] = ()
    #: The server that the file was taken along from.
    home_url: Annotated[str, Plain(lambda name, value: clean_home_url(text(name, value)), {})] = ""


def family_head(family: Family) -> Head:
    players = roster(family, retired=True)
    return Head(
        ListedFamily(family.name),
        tuple(
            ListedPlayer(*(getattr(player, each.name) for each in fields(ListedPlayer))) for player in players
        ),
        {player.name: player.identities[:MAX_IDENTITIES] for player in players},
        tuple(
            ListedRules(saved.name, saved.rules, saved.is_default, saved.own_rules)
            for saved in rule_sets(family)
        ),
        tuple(player.name for player in players if player.anonymous),
    )


def game_line(record: GameRecord) -> bytes:
    written = write_game(record)
    if record.rules == CLASSIC:
        del written["rules"]
    return compact_json(written).encode()


def write_document(head: Head, games: Sequence[bytes], **more: object) -> bytes:
    """Return the document with a line per game, so that ordinary tools can search and compare it."""
    written = {key: own for key, own in asdict(head).items() if own or key not in ("anonymous", "home_url")}
    written["rule_sets"] = [vars(each) | {"rules": each.rules.to_dict()} for each in head.rule_sets]
    about = {"format": FORMAT, "version": VERSION, "exported_at": now().isoformat(timespec="seconds")}
    start = compact_json({**about, **written, "usual_rules": CLASSIC.to_dict(), **more}).encode()
    return b"".join([start[:-1], b',"games":[\n', b",\n".join(games), b"\n]}\n"])


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
