"""Saves what a file holds: all of it or, if anything stands in the way, none."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from uuid import uuid4

from sqlalchemy import select, update

from ..exporting.document import Head
from ..games.names import name_key
from ..games.players import PLAYER_COLOURS, roster
from ..games.record import GameRecord, write_game
from ..games.rule_sets import MAX_RULE_SETS, rule_sets
from ..games.starting import require_room
from ..games.storing import GameRows, add_games, overwrite_game, place_in_cups
from ..models import (
    Cup,
    Family,
    Game,
    Import,
    Player,
    ReplacedGame,
    RuleSet,
    SyncStatus,
    db,
    joined_edit_ids,
)
from ..rules.problems import N_
from ..settings import current_settings
from ..storage.transactions import writing
from .findings import strip_invisible
from .matching import CopyAge, age_of, learn_identities, stored_games, uuid_of_copy
from .options import BIN, BOTH, HERE, ImportContext
from .plan import CheckedGame, Fate, ImportPlan, OtherCopy, changed_meanwhile, make_plan
from .read import Contents

_MAX_FILENAME = 120


@dataclass(frozen=True)
class Added:
    """What an import did besides adding and replacing games, as `Import.added` has it for undoing that."""

    players: Sequence[int] = ()
    #: By id, the name and the rules.
    rule_sets: dict[str, Sequence[object]] = field(default_factory=dict)
    family_name: str = ""
    identities: Sequence[str] = ()
    #: The address before and after, if it changed. Likewise each cup's `decisions`, by id.
    home_url: Sequence[str] = ()
    cups: dict[str, Sequence[int]] = field(default_factory=dict)
    #: By game: the edit ids gained by being kept against the file's copy, the keys lost to that copy, and
    #: the last edit id that it arrived with, unless that is its first.
    kept: dict[str, Sequence[str]] = field(default_factory=dict)
    split: dict[str, Sequence[str]] = field(default_factory=dict)
    edit_ids: dict[str, str] = field(default_factory=dict)
    binned: int = 0
    set_aside: int = 0


@dataclass(frozen=True)
class ImportResult:
    plan: ImportPlan
    #: None if the file held nothing new.
    batch_id: int | None = None
    #: Of the games that were added or replaced.
    game_ids: frozenset[str] = frozenset()


def import_games(
    family: Family,
    contents: Contents,
    context: ImportContext,
    filename: str,
    each: Callable[[CheckedGame], None] = lambda found: None,
) -> ImportResult:
    """Save the file's new games, players and rule sets, and its later copies of stored games.

    Games are replayed first. The lock is held only to compare them with the stored ones again, and to write.
    Raises `Unanswered` while a question is open, and `Conflict` if a game to replace is edited meanwhile.
    """
    built, head = {Fate.NEW: list[GameRows](), Fate.REPLACES: list[GameRows]()}, contents.head

    def build_rows(found: CheckedGame) -> None:
        each(found)
        if found.fate in built:
            built[found.fate].append(found.rows(from_home=bool(head.home_url or family.home_url)))

    plan = make_plan(family, contents, context, build_rows)
    plan.require_answers()
    set_aside = [found.rows() for found in plan.set_aside]
    with writing(family):
        split = _make_room_for_copies(family, plan)
        # The same file may have been sent twice at once.
        stored, due = stored_games(family.id), plan.stored_ids(*(copy.outcome for copy in plan.copies))
        games = [rows for rows in built[Fate.NEW] if stored.keys().isdisjoint(rows.keys)]
        replacing = [rows for rows in built[Fate.REPLACES] if rows.id in due]
        for fate, left in ((Fate.NEW, games), (Fate.REPLACES, replacing)):
            plan.fates[Fate.DUPLICATE] += plan.fates[fate] - len(left)
            plan.fates[fate] = len(left)
        taken = {*stored, *(key for rows in games for key in rows.keys)}
        for_bin = [rows for rows in set_aside if rows.keys[0] not in taken]
        written = [*games, *replacing, *for_bin]
        require_room(family, len(games) + len(for_bin))
        players, new_players = _add_players(family, plan, (name for rows in written for name in rows.names))
        new_rule_sets = _add_rule_sets(family, plan)
        db.session.flush()
        identities = [
            (players[plan.names[n]], own)
            for n, own in head.identities.items()
            if plan.names.get(n) in players
        ]
        learnt = learn_identities(roster(family, retired=True), identities, new_players)
        home_url = new_home_url(family, head)
        if not (written or plan.copies or new_players or new_rule_sets or learnt or home_url):
            return ImportResult(plan)
        batch = Import(family_id=family.id, filename=strip_invisible(filename)[-_MAX_FILENAME:])
        db.session.add(batch)
        db.session.flush()
        cups = {
            cup: cup.decisions for cup in db.session.scalars(select(Cup).where(Cup.family_id == family.id))
        }
        place_in_cups(family, written)
        added = Added(
            players=[player.id for player in new_players],
            rule_sets={str(saved.id): rule_set_contents(saved) for saved in new_rule_sets},
            family_name="" if family.name else head.family.name,
            identities=learnt,
            home_url=[family.home_url, home_url] if home_url else [],
            cups={cup.id: [was, cup.decisions] for cup, was in cups.items() if was != cup.decisions},
            kept={copy.stored.id: _overrule(copy) for copy in plan.copies if copy.outcome == HERE},
            split=split,
            edit_ids={rows.id: rows.game["edit_ids"][-1] for rows in games if rows.game["edit_ids"][1:]},
            binned=len(plan.stored_ids(BIN)),
            set_aside=len(set_aside),
        )
        batch.added = asdict(added)
        family.name, family.home_url = family.name or head.family.name, home_url or family.home_url
        ids = {name: player.id for name, player in players.items()}
        for rows in games:
            rows.game["import_id"] = batch.id
        add_games(family, [*games, *for_bin], ids, partial(context.progress, "saving"))
        # No undo may erase a copy that was set aside, whichever import brought it.
        aside = update(Game).where(Game.family_id == family.id, Game.uuid.in_([r.keys[0] for r in set_aside]))
        db.session.execute(aside.values(import_id=None))
        for rows in replacing:
            _replace_game(plan.replaced[rows.id], rows, [ids[name] for name in rows.names], batch)
        family.history_changed()
    return ImportResult(plan, batch.id, frozenset(rows.id for rows in (*games, *replacing)))


def rule_set_contents(saved: RuleSet) -> list[object]:
    """Return what undoing an import compares, to leave alone a rule set that was edited since."""
    return [saved.name, saved.rules.to_dict(), *filter(None, [saved.own_rules])]


def new_home_url(family: Family, head: Head) -> str:
    """Return the home server's address if the pocket edition would learn it from this file, or else ""."""
    return "" if current_settings().reachable or head.home_url == family.home_url else head.home_url


def _make_room_for_copies(family: Family, plan: ImportPlan) -> dict[str, Sequence[str]]:
    """Drop from the plan the copies that another import has brought since, and split off games kept as both.

    Returns the keys that each of the latter had, by its id.
    """
    stored, due = stored_games(family.id) if plan.copies else {}, list[OtherCopy]()
    for copy in plan.copies:
        game = stored.get(copy.stored.keys[0])
        if game and (game.id, game.edit_ids) == (copy.stored.id, copy.stored.edit_ids):
            due.append(copy)
        elif not game or age_of(copy.edit_ids, game.edit_ids) is not CopyAge.KNOWN:
            raise changed_meanwhile()
    plan.copies = due
    return {copy.stored.id: _split_off(copy, stored) for copy in due if copy.outcome == BOTH}


def _split_off(copy: OtherCopy, taken: Collection[str]) -> Sequence[str]:
    """Make the stored game one of its own, and return the keys that it leaves to the file's copy."""
    game = db.session.get_one(Game, copy.stored.id)
    uuid = uuid_of_copy(copy.stored.keys[-1], game.edit_ids)
    game.uuid = str(uuid4()) if uuid in taken else uuid
    game.fingerprint, game.sync_status = None, SyncStatus.ONLY_HERE
    return copy.stored.keys


def _overrule(copy: OtherCopy) -> list[str]:
    """Make the stored game a later state of the file's copy, and return the edit ids that it gains."""
    game = db.session.get_one(Game, copy.stored.id)
    game.edit_ids = joined_edit_ids(copy.edit_ids, game.edit_ids)
    game.mark_edited()
    return [each for each in game.edit_ids if each not in copy.stored.edit_ids]


def _replace_game(was: GameRecord, rows: GameRows, player_ids: Sequence[int], batch: Import) -> None:
    """Replace the stored game that has these rows' id, and keep what it `was` for undoing the import."""
    game = db.session.get_one(Game, rows.id)
    before = {
        "game": write_game(was),
        "identities": [seat.player.identities for seat in game.seats],
        "whereabouts": game.sync_status,
    }
    edit_ids = joined_edit_ids(game.edit_ids, rows.game["edit_ids"])
    db.session.add(ReplacedGame(import_id=batch.id, game_id=game.id, before=before, edit_id=edit_ids[-1]))
    overwrite_game(game, replace(rows, game=rows.game | {"edit_ids": edit_ids}), player_ids)


def _add_players(
    family: Family, plan: ImportPlan, seated: Iterable[str]
) -> tuple[dict[str, Player], list[Player]]:
    """Add those who are not on the roster. Return everyone needed by name, and the added ones."""
    known, head = {player.name_key: player for player in roster(family, retired=True)}, plan.contents.head
    listed = {plan.names[player.name]: asdict(player) for player in head.players}
    players, added = {}, []
    for name in dict.fromkeys([*listed, *seated]):
        if (key := name_key(name)) not in known:
            anonymous = name in head.anonymous
            look = {"colour": len(known) % PLAYER_COLOURS, "retired": anonymous, **listed.get(name, {})}
            known[key] = Player(
                family_id=family.id, name_key=key, anonymous=anonymous, **look | {"name": name}
            )
            added.append(known[key])
        players[name] = known[key]
    db.session.add_all(added)
    return players, added


def _add_rule_sets(family: Family, plan: ImportPlan) -> Sequence[RuleSet]:
    known, added = {name_key(saved.name): saved for saved in rule_sets(family)}, []
    for given in plan.contents.head.rule_sets:
        namesake = known.get(name_key(given.name))
        if namesake is None and len(known) < MAX_RULE_SETS:
            default = given.default and not any(saved.is_default for saved in known.values())
            kept = {"name": given.name, "rules": given.rules, "own_rules": given.own_rules}
            added.append(RuleSet(family_id=family.id, is_default=default, **kept))
            known[name_key(given.name)] = added[-1]
        elif namesake is None or namesake.rules != given.rules:
            plan.findings.note(
                None,
                "rule_set_left_out",
                N_("The rule set “%(name)s” was left out: the name is taken, or the list is full."),
                name=given.name,
            )
    db.session.add_all(added)
    return added
