"""Saves what a file holds: all of it or, if anything stands in the way, none."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import select, update

from ...errors import conflict
from ...games.names import name_key
from ...games.players import PLAYER_COLOURS, roster
from ...games.rule_sets import MAX_RULE_SETS, rule_sets, rules_of
from ...games.starting import require_room
from ...models import Cup, Family, Game, Import, Player, RuleSet, db
from ...settings import current_settings
from ...storage.transactions import writing
from ..sheets.grid import strip_invisible
from .choices import BOTH, HERE
from .copies import CopyAge, age_of
from .database_rows import GameRows, RowBuilder, place_in_cups, place_in_series
from .identities import learn_identities
from .plan import CheckedGame, ImportPlan, OtherCopy, make_plan, require_answers, stored_games
from .reading import Reading
from .replacing import overrule, replace_game, split_off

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
    set_aside = [builder.pack(found) for found in plan.set_aside]
    with writing(family):
        split = _make_room_for_copies(family, plan)
        # The same file may have been sent twice at once.
        stored = stored_games(family.id)
        games = [game for game in new_games if not any(key in stored for key in game.keys)]
        plan.duplicates, plan.new = plan.duplicates + len(new_games) - len(games), len(games)
        replacing = [copies[copy.stored.id] for copy in plan.copies if copy.stored.id in copies]
        taken = {*stored, *(key for game in games for key in game.keys)}
        for_bin = [rows for rows in set_aside if rows.keys[0] not in taken]
        written = [*games, *replacing, *for_bin]
        require_room(family, len(games) + len(for_bin))
        players, new_players = _add_players(family, plan, (name for rows in written for name in rows.names))
        new_rule_sets = _add_rule_sets(family, reading)
        db.session.flush()
        identities = [
            (players[plan.names[name]], own)
            for name, own in reading.identities.items()
            if plan.names.get(name) in players
        ]
        learnt = learn_identities(roster(family, retired=True), identities, new_players)
        home_url = new_home_url(family, reading)
        if not (written or plan.copies or new_players or new_rule_sets or learnt or home_url):
            return ImportResult(plan, None, frozenset())
        batch = Import(family_id=family.id, filename=strip_invisible(filename)[-_MAX_FILENAME:])
        db.session.add(batch)
        db.session.flush()
        cups = {
            cup: cup.decisions for cup in db.session.scalars(select(Cup).where(Cup.family_id == family.id))
        }
        place_in_cups(family, written)
        place_in_series(family, games)
        batch.added = {
            "cups": {cup.id: [was, cup.decisions] for cup, was in cups.items() if was != cup.decisions},
            "players": [player.id for player in new_players],
            "rule_sets": {str(saved.id): [saved.name, saved.rules] for saved in new_rule_sets},
            "family_name": "" if family.name else reading.family_name,
            "identities": learnt,
            "kept": {copy.stored.id: overrule(copy) for copy in plan.copies if copy.outcome == HERE},
            "split": split,
            "binned": len(plan.binned),
            "set_aside": len(set_aside),
            # The last mark that each game arrived with, unless that is its first.
            "marks": {rows.id: rows.game["marks"][-1] for rows in games if rows.game["marks"][1:]},
            "home_url": home_url and [family.home_url, home_url],
        }
        family.name, family.home_url = family.name or reading.family_name, home_url or family.home_url
        ids = {name: player.id for name, player in players.items()}
        builder.insert(games, batch.id, ids, partial(reading.progress, "saving"))
        builder.insert(for_bin, None, ids)
        # No undo may erase a copy that was set aside, whichever import brought it.
        own = update(Game).where(Game.family_id == family.id).values(import_id=None)
        for rows in set_aside:
            db.session.execute(own.where(Game.uuid == rows.keys[0]))
        for rows in replacing:
            replace_game(rows, ids, batch)
        family.history_changed()
    return ImportResult(plan, batch.id, frozenset(game.id for game in (*games, *replacing)))


def new_home_url(family: Family, reading: Reading) -> str:
    """Return the home server's address if the pocket edition would learn it from this file, or else ""."""
    return "" if current_settings().reachable or reading.home_url == family.home_url else reading.home_url


def _make_room_for_copies(family: Family, plan: ImportPlan) -> dict[str, Sequence[str]]:
    """Drop from the plan the copies that another import has brought since, and split off games kept as both.

    Returns the keys that each of the latter had, by its id.
    """
    stored, due = stored_games(family.id) if plan.copies else {}, list[OtherCopy]()
    for copy in plan.copies:
        game = stored.get(copy.stored.keys[0])
        if game and (game.id, game.marks) == (copy.stored.id, copy.stored.marks):
            due.append(copy)
        elif game and age_of(copy.marks, game.marks) is CopyAge.KNOWN:
            plan.duplicates += copy.outcome != BOTH
        else:
            raise conflict("changed_during_import")
    plan.copies = due
    return {copy.stored.id: split_off(copy, stored) for copy in due if copy.outcome == BOTH}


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
