"""Made-up games that obey the rules, for the demo and for benchmarks.

A hand is a race. Each player needs some turns to collect their phase and a few more to be rid of the
rest, and the first one done ends it. What the others still hold is drawn from a real deck. No card is
actually played, so the pace is plausible rather than measured.
"""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from ..rules.cards import Card, format_cards
from ..rules.deck import cards_left, full_deck
from ..rules.events import HandEvent
from ..rules.hands import Deal, Result
from ..rules.phases import GroupKind, Phase
from ..rules.replay import Replay
from ..rules.ruleset import Rules
from ..rules.state import GameState

#: The share of players whose leftovers were entered as cards rather than as a total.
_BY_CARDS = 0.15


def simulate_game(
    rng: Random, rules: Rules, skills: Sequence[float], *, dealer: int = 0, most_hands: int = 400
) -> tuple[list[HandEvent], GameState]:
    """Return the hands of a made-up game and its last state.

    There is a seat for each skill: 1 is ordinary, and 1.1 collects a phase a tenth faster.
    """
    game, hands = Replay(rules, range(len(skills)), dealer), list[HandEvent]()
    while len(hands) < most_hands and (deal := game.deal()):
        hands.append(HandEvent(len(hands) + 1, _hand(rng, deal, skills), deal.tiebreak))
        game.add(hands[-1])
    return hands, game.state()


def _hand(rng: Random, deal: Deal, skills: Sequence[float]) -> dict[int, Result]:
    rules = deal.rules
    phases = {seat: rng.choice(choices) for seat, choices in deal.choices.items()}
    lays_at = {seat: rng.gammavariate(3, _turns(phase) / 3) / skills[seat] for seat, phase in phases.items()}
    out_at = {
        seat: lays_at[seat] + rng.gammavariate(2, 1 + 0.5 * (rules.hand_size - phase.size))
        for seat, phase in phases.items()
    }
    out = min(out_at, key=out_at.__getitem__)
    if deal.tiebreak:
        return {seat: Result(seat == out, seat == out, 0, phase.number) for seat, phase in phases.items()}

    results, counts = {}, {}
    for seat, phase in phases.items():
        # A phase that takes the whole hand cannot be laid without going out.
        left = cards_left(rules, phase)
        laid = seat == out or (lays_at[seat] < out_at[out] and bool(left))
        counts[seat] = 0 if seat == out else rng.choice(left) if laid else rules.hand_size
    pile = rng.sample(_deck(rules.decks), sum(counts.values()))
    for seat, count in counts.items():
        held, pile, laid = pile[:count], pile[count:], count < rules.hand_size
        if laid:
            # Whoever has laid would have hit a Wild.
            held = [card for card in held if card.natural] or held
        results[seat] = Result(
            out=seat == out,
            laid=laid,
            points=rules.values.total(held),
            phase=rules.order.phase_played(phases[seat], laid=laid),
            cards=format_cards(held) if held and rng.random() < _BY_CARDS else None,
        )
    return results


@lru_cache(maxsize=256)
def _turns(phase: Phase) -> float:
    """Return about how many turns it takes to collect the phase."""
    each = {GroupKind.SET: 0.34, GroupKind.COLORSET: 0.7, GroupKind.COLORRUN: 0.5, GroupKind.RUN: 0.12}
    return 1 + sum(each.get(group.kind, 0.16) * group.size**2 for group in phase.groups)


@lru_cache(maxsize=3)
def _deck(decks: int) -> list[Card]:
    return full_deck(decks)
