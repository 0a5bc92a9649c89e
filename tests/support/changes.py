"""Shorthand for making changes to a stored game, with players who join given by name."""

from scorekeeper.games.changes import make_change
from scorekeeper.games.loading import editing
from scorekeeper.games.seats import GameNames
from scorekeeper.rules import events


def join(game, name, *, completed=None, total=None, after=None, missed=None):
    with editing(game) as table:
        seat = GameNames(table).seat(name, new=True)
        return make_change(
            game, events.Join(seat=seat, completed=completed, points=total, other=after, missed=missed)
        )


def take_over(game, seat, name):
    with editing(game) as table:
        return make_change(game, events.TakeOver(seat=GameNames(table).seat(name, new=True), other=seat))


def sit_out(game, seat, points=None):
    return make_change(game, events.SitOut(seat=seat, points=points))


def leave(game, seat):
    return make_change(game, events.Leave(seat=seat))


def reseat(game, order):
    return make_change(game, events.Reseat(seats=tuple(order)))


def set_dealer(game, seat):
    return make_change(game, events.Dealer(seat=seat))


def adjust(game, seat, points):
    return make_change(game, events.Adjust(seat=seat, points=points))


def correct_rules(game, rules):
    return make_change(game, events.CorrectRules(rules=rules))


def share_win(game):
    return make_change(game, events.Share())


def end_early(game):
    return make_change(game, events.End())


def abandon(game):
    return make_change(game, events.Abandon())
