"""Saves what a file holds: all of it or, if anything stands in the way, none."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import select

from ...errors import conflict
from ...families.names import name_key
from ...families.roster import PLAYER_COLOURS, roster
from ...families.rule_sets import MAX_RULE_SETS, rule_sets, rules_of
from ...games.quota import require_room
from ...models import Cup, Family, Game, Import, Player, RuleSet, db
from ...models.base import new_mark
from ...models.marking import add_mark, joined_marks
from ...settings import current_settings
from ...storage.transactions import writing
from ..sheets.grid import strip_invisible
from .copies import CopyAge, age_of
from .database_rows import GameRows, RowBuilder, place_in_cups
from .identities import learn_identities
from .plan import CheckedGame, ImportPlan, OtherCopy, StoredGame, make_plan, require_answers, stored_games
from .reading import Reading
from .replacing import replace_game

_MAX_FILENAME = 120


@dataclass(frozen=True)
class ImportResult:
    plan: ImportPlan
    #: None if the file held nothing new.
    batch_id: int | None
    #: Of the games that were added or replaced.
    game_ids: frozenset[str]


def import_games(
    family: Family, reading: Reading, filename: str, each: Callable[[CheckedGame], None] = lambda found: None
) -> ImportResult:
    """Save the file's new games, players and rule sets, and its later copies of stored games.

    Games are replayed first. The lock is held only to compare them with the stored ones again, and to write.
    Raises `Refused` while a question is open, and `Conflict` if a game to replace is edited meanwhile.
    """
    builder, new_games, copies = RowBuilder(family.id), list[GameRows](), dict[str, GameRows]()

    def build_rows(found: CheckedGame) -> None:
        each(found)
        if found.replaces:
            copies[found.id] = builder.pack(found)
        elif not found.duplicate:
            new_games.append(builder.pack(found))

    plan = make_plan(family, reading, build_rows)
    require_answers(reading)
    with writing(family):
        # The same file may have been sent twice at once.
        stored = stored_games(family.id)
        games = [game for game in new_games if not any(key in stored for key in game.keys)]
        plan.duplicates, plan.new = plan.duplicates + len(new_games) - len(games), len(games)
        by_id = {game.id: game for game in stored.values()}
        plan.replaced, plan.kept = (_still_due(plan, due, by_id) for due in (plan.replaced, plan.kept))
        replacing = [copies[copy.stored.id] for copy in plan.replaced]
        require_room(family, len(games))
        seated = (name for game in (*games, *replacing) for name in game.names)
        players, new_players = _add_players(family, plan, seated)
        new_rule_sets = _add_rule_sets(family, reading)
        home_url = new_home_url(family, reading)
        if not (games or replacing or plan.kept or new_players or new_rule_sets or home_url):
            return ImportResult(plan, None, frozenset())
        batch = Import(family_id=family.id, filename=strip_invisible(filename)[-_MAX_FILENAME:])
        db.session.add(batch)
        db.session.flush()
        identities = [
            (players[plan.names[written]], own)
            for written, own in reading.identities.items()
            if plan.names.get(written) in players
        ]
        cups = {
            cup: cup.decisions for cup in db.session.scalars(select(Cup).where(Cup.family_id == family.id))
        }
        place_in_cups(family, [*games, *replacing])
        batch.added = {
            "cups": {cup.id: [was, cup.decisions] for cup, was in cups.items() if was != cup.decisions},
            "players": [player.id for player in new_players],
            "rule_sets": {str(saved.id): [saved.name, saved.rules] for saved in new_rule_sets},
            "family_name": "" if family.name else reading.family_name,
            "identities": learn_identities(roster(family, retired=True), identities, new_players),
            "kept": {copy.stored.id: _keep(copy) for copy in plan.kept},
            # The last mark that each game arrived with, unless that is its first.
            "marks": {rows.id: rows.game["marks"][-1] for rows in games if rows.game["marks"][1:]},
            "home_url": home_url and [family.home_url, home_url],
        }
        family.name, family.home_url = family.name or reading.family_name, home_url or family.home_url
        ids = {name: player.id for name, player in players.items()}
        builder.insert(games, batch.id, ids, partial(reading.progress, "saving"))
        for rows in replacing:
            replace_game(rows, ids, batch)
        family.history_changed()
    return ImportResult(plan, batch.id, frozenset(game.id for game in (*games, *replacing)))


def new_home_url(family: Family, reading: Reading) -> str:
    """Return the home server's address if the pocket edition would learn it from this file, or else ""."""
    return "" if current_settings().reachable or reading.home_url == family.home_url else reading.home_url


def _still_due(
    plan: ImportPlan, copies: Sequence[OtherCopy], stored: Mapping[str, StoredGame]
) -> list[OtherCopy]:
    """Return the copies that no other import has brought since the plan was made."""
    due = []
    for copy in copies:
        game = stored.get(copy.stored.id)
        if game and game.marks == copy.stored.marks:
            due.append(copy)
        elif game and age_of(copy.marks, game.marks) is CopyAge.KNOWN:
            plan.duplicates += 1
        else:
            raise conflict("changed_during_import")
    return due


def _keep(copy: OtherCopy) -> list[str]:
    """Make the stored game a later state of the file's copy, and return the marks that it gains."""
    game = db.session.get_one(Game, copy.stored.id)
    game.marks = joined_marks(copy.marks, game.marks)
    add_mark(game, new_mark())
    return [mark for mark in game.marks if mark not in copy.stored.marks]


def _add_players(
    family: Family, plan: ImportPlan, seated: Iterable[str]
) -> tuple[dict[str, Player], list[Player]]:
    """Add those who are not on the roster. Return everyone needed by name, and the added ones."""
    known = {player.name_key: player for player in roster(family, retired=True)}
    listed = {plan.names[player["name"]]: player for player in plan.reading.roster}
    players, added = {}, []
    for name in dict.fromkeys([*listed, *seated]):
        key = name_key(name)
        if key not in known:
            given = {"colour": len(known) % PLAYER_COLOURS, **listed.get(name, {}), "name": name}
            known[key] = Player(family_id=family.id, name_key=key, **given)
            added.append(known[key])
        players[name] = known[key]
    db.session.add_all(added)
    return players, added


def _add_rule_sets(family: Family, reading: Reading) -> Sequence[RuleSet]:
    known = {name_key(saved.name): saved for saved in rule_sets(family)}
    added = []
    for given in reading.rule_sets:
        namesake = known.get(name_key(given["name"]))
        if namesake is None and len(known) < MAX_RULE_SETS:
            default = given["is_default"] and not any(saved.is_default for saved in known.values())
            added.append(RuleSet(family_id=family.id, **{**given, "is_default": default}))
            known[name_key(given["name"])] = added[-1]
        elif namesake is None or rules_of(namesake).to_dict() != given["rules"]:
            reading.note("rule_set_left_out", name=given["name"])
    db.session.add_all(added)
    return added
