"""Starting a game, or the rematch of one."""

from collections.abc import Sequence
from itertools import count
from uuid import NAMESPACE_OID, uuid5

from sqlalchemy import func, select
from sqlalchemy.orm.attributes import flag_dirty

from ..errors import conflict
from ..models import Family, Game, Player, db
from ..rules.events import ChangeKind, HeadStart
from ..rules.problems import N_, Problem, Refused, refuse
from ..rules.ruleset import MAX_PLAYERS, Rules
from ..settings import current_settings
from ..storage.transactions import writing
from .children import with_standing_head_starts
from .cups import cup_after, find_or_add_cup
from .links import guests_may_score
from .listing import games_of, latest_rematch
from .loading import LoadedGame, editing
from .names import clean_names
from .players import find_or_add_player, players_named, roster
from .record import GameRecord, timeline_of
from .seats import check_players, checked_head_start
from .storing import add_games, game_rows

#: How far back to look for who played last.
_RECENT_GAMES = 30


def require_room(family: Family, adding: int = 1) -> None:
    """Raise `Refused` if so many more games would pass the cap. Call it in the transaction that adds them.

    Games in the bin count, since they take up the same space.
    """
    limit = current_settings().max_games
    if limit and adding:
        stored = db.session.scalar(select(func.count()).where(Game.family_id == family.id)) or 0
        if stored + adding > limit:
            raise refuse(
                "family_full",
                N_(
                    "This server keeps at most %(limit)s games for a family, and this would make %(total)s."
                    " Export games that you can spare, delete them, and erase them from the bin."
                ),
                limit=limit,
                total=stored + adding,
            )


def start_game(
    family: Family,
    names: Sequence[str],
    rules: Rules,
    dealer: int = 0,
    head_starts: Sequence[HeadStart] = (),
    cup: str = "",
) -> LoadedGame:
    """Start a game. `names` are in seat order, and `dealer` and the head starts' seats are places in it."""
    problems = check_players(len(names), rules)
    try:
        names = clean_names(names[: MAX_PLAYERS + 1])
        starts = checked_head_starts(head_starts, names, rules)
    except Refused as refused:
        problems += refused.problems
    if problems:
        raise Refused(*problems)
    with writing(family):
        require_room(family)
        players = [find_or_add_player(family, name) for name in names]
        for player in players:
            player.retired = False
        in_cup, first_dealer = find_or_add_cup(family, cup), dealer if dealer in range(len(players)) else 0
        db.session.flush()
        record = GameRecord(
            rules=rules, players=(*names,), first_dealer=first_dealer, timeline=timeline_of(starts)
        )
        rows = game_rows(record, state := record.replay(), cup_id=in_cup.id if in_cup else None)
        add_games(family, [rows], {name: player.id for name, player in zip(names, players, strict=True)})
        game = db.session.get_one(Game, rows.id)
        # The insert bypassed the ORM, whose events are how `cli/awake.py` hears of a game being played.
        flag_dirty(game)
        return LoadedGame(game, dict(enumerate(players)), record.events, state, game.revision)


def checked_head_starts(given: Sequence[HeadStart], names: Sequence[str], rules: Rules) -> list[HeadStart]:
    """Return those that give something, as they are stored. Raises `Refused`, naming the players."""
    starts, problems = {seat: HeadStart(seat=seat) for seat in range(len(names))}, list[Problem]()
    for start in (start for start in given if start.seat in starts):
        try:
            starts[start.seat] = checked_head_start(start, rules)
        except Refused as refused:
            del starts[start.seat]
            problems += [problem.adding(player=names[start.seat]) for problem in refused.problems]
    try:
        rules.order.check_head_starts(start.completed for start in starts.values())
    except Refused as refused:
        problems += refused.problems
    if problems:
        raise Refused(*problems)
    return [start for start in starts.values() if start.completed or start.points]


def start_once(
    family: Family,
    names: Sequence[str],
    rules: Rules,
    dealer: int,
    ticket: str,
    head_starts: Sequence[HeadStart] = (),
    cup: str = "",
) -> Game:
    """Start a game, or return the one that this `ticket` started if nothing has happened in it yet.

    A child for whom no head start is given gets their standing one.
    """
    starts = with_standing_head_starts(head_starts, players_named(family, names), rules)
    if not ticket:
        return start_game(family, names, rules, dealer, starts, cup).game
    request = ascii((ticket, names, rules.to_dict(), dealer, cup, *head_starts))
    with writing(family):
        for attempt in count():
            uuid = str(uuid5(NAMESPACE_OID, f"{attempt}{request}"))
            game = db.session.scalar(select(Game).where(Game.family_id == family.id, Game.uuid == uuid))
            if game is None or _is_untouched(game):
                break
        if game is None:
            game = start_game(family, names, rules, dealer, starts, cup).game
            game.uuid = uuid
        return game


def _is_untouched(game: Game) -> bool:
    changed = any(row.deleted or row.kind != ChangeKind.HEAD_START for row in game.changes)
    return not (game.hands or changed or game.deleted_at)


def likely_players(family: Family) -> list[Player]:
    """Return the roster: first those who played last, as they sat, and then the rest by name."""
    games = db.session.scalars(games_of(family).limit(_RECENT_GAMES))
    recent = [seat.player for game in games for seat in game.seats if not seat.player.retired]
    return list(dict.fromkeys([*recent, *roster(family)]))


def rematch(game: Game) -> Game:
    """Return a game with the same people, rules and cup, and the next dealer. Asking twice starts one."""
    with editing(game) as loaded:
        if not loaded.state.ended:
            raise conflict("not_ended", N_("This game has not ended yet."))
        latest = latest_rematch(game)
        if latest and not latest.ended_at:
            return latest
        seats = [standing.seat for standing in loaded.state.present]
        dealer = (seats.index(game.first_dealer) + 1) % len(seats) if game.first_dealer in seats else 0
        names = list(map(loaded.name, seats))
        new = start_once(game.family, names, loaded.state.rules, dealer, ticket="", cup=cup_after(game))
        last_round = db.session.scalar(select(func.max(Game.round)).where(Game.series == game.series)) or 1
        previous = latest or game
        new.series, new.round, new.place = game.series, last_round + 1, game.place
        new.guest_secret, new.view_secret = game.guest_secret, game.view_secret
        new.own_cards_only = previous.own_cards_only
        new.scorers_from = previous.scorers_from if guests_may_score(previous.ended_at) else new.round
        game.revision += 1
        previous.revision += 1
        return new
