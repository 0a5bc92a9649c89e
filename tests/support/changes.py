"""Shorthand for writing to a stored game, a transaction each, with players who join given by name."""

from scorekeeper.games import changes, drafts, hands
from scorekeeper.games.loading import editing
from scorekeeper.games.seats import GameNames
from scorekeeper.rules import events


def _on_its_own(write):
    def run(game, *arguments, **options):
        with editing(game) as loaded:
            return write(loaded, *arguments, **options)

    return run


make_change = _on_its_own(changes.make_change)
undo_change = _on_its_own(changes.undo_change)
stop_waiting = _on_its_own(changes.stop_waiting)
record_hand = _on_its_own(hands.record_hand)
correct_hand = _on_its_own(hands.correct_hand)
delete_hand = _on_its_own(hands.delete_hand)
restore_hand = _on_its_own(hands.restore_hand)
enter_draft = _on_its_own(drafts.enter_draft)
mark_skipped = _on_its_own(drafts.mark_skipped)


@_on_its_own
def join(loaded, name, *, completed=None, total=None, after=None, missed=None):
    seat = GameNames(loaded).seat(name, new=True)
    return changes.make_change(
        loaded, events.Join(seat=seat, completed=completed, points=total, other=after, missed=missed)
    )


@_on_its_own
def take_over(loaded, seat, name):
    return changes.make_change(
        loaded, events.TakeOver(seat=GameNames(loaded).seat(name, new=True), other=seat)
    )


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
