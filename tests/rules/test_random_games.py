"""Whole games under random rules, with hands dealt from a real deck."""

from dataclasses import replace
from random import Random

from scorekeeper.rules.deck import check_deal, possible_totals
from scorekeeper.rules.events import HandEvent
from scorekeeper.rules.hands import Deal, Entry, doubt_hand, settle
from tests.rules.brute import Sheet
from tests.rules.chance import as_entered, legal_hand, random_rules
from tests.rules.table import Game, seeds


def new_game(rng, most):
    played = random_rules(rng)
    players = rng.choice([count for count in range(2, most + 1) if not check_deal(count, played)])
    return Game(players, rng.randint(1, players), **played.to_dict())


def record(game, said):
    dealt = game.state.deal
    game.events.append(HandEvent(len(game.events) + 1, settle(dealt, said), dealt.tiebreak))


def enter(rng, dealt, hand):
    return {seat: as_entered(rng, dealt.rules, held) for seat, held in hand.items()}


def test_a_legal_hand_is_never_doubted():
    for seed in seeds(250):
        rng = Random(seed)
        game = new_game(rng, 12)
        dealt = Deal(game.rules, {seat: (rng.choice(game.rules.phases),) for seat in game.seats})
        hand = legal_hand(rng, dealt)
        results = settle(dealt, enter(rng, dealt, hand))
        assert doubt_hand(dealt, results) == [], seed
        assert all(results[seat].points == held.points for seat, held in hand.items())


def test_inference_is_right_unless_a_total_fits_both():
    for seed in seeds(150):
        rng = Random(seed)
        dealt = new_game(rng, 6).state.deal
        hand = legal_hand(rng, dealt)
        said = {seat: replace(entry, laid=None) for seat, entry in enter(rng, dealt, hand).items()}
        for seat, result in settle(dealt, said, ask=False).items():
            if result.laid != bool(hand[seat].phase):
                assert not result.laid
                assert said[seat].points in possible_totals(dealt.rules, None)


def test_every_game_of_legal_hands_ends_and_undo_then_the_same_entry_gives_the_same_game():
    for seed in seeds(40):
        rng = Random(seed)
        game, played = new_game(rng, 6), []
        # Whoever goes out completes a phase, so the phases run out; one more hand may break a tie.
        for _ in range(len(game.seats) * (len(game.rules.phases) - 1) + 2):
            if dealt := game.state.deal:
                played.append((game.state, enter(rng, dealt, legal_hand(rng, dealt))))
                record(game, played[-1][1])
        end = game.state
        assert (end.status, bool(end.winners), any(game.flags)) == ("finished", True, False), seed
        back = rng.randint(1, len(played))
        for before, _ in reversed(played[-back:]):
            assert game.undo().state == before
        for _, said in played[-back:]:
            record(game, said)
        assert game.state == end


def change_seats(rng, game, sheet):
    """One random change, made both in the game and on paper."""
    line, newcomer = rng.choice(sheet.present), 100 + len(game.events)
    seat, kind = line["seat"], rng.choice(["join", "sit_out", "leave", "take_over", "reseat", "dealer"])
    if kind == "join":
        game.change(kind, seat=newcomer, completed=tuple(line["done"]), points=line["total"])
        sheet.join(newcomer, line["done"], line["total"])
    elif kind == "take_over":
        game.change(kind, seat=newcomer, other=seat)
        line.update(seat=newcomer, sits_out=None)
    elif kind == "reseat":
        rng.shuffle(sheet.lines)
        game.change(kind, seats=tuple(line["seat"] for line in sheet.lines))
    elif kind == "dealer":
        game.change(kind, seat=seat)
        sheet.chosen = line
    elif len(sheet.playing) > 2:
        points = rng.choice([0, 5])
        game.change(kind, seat=seat, **({} if kind == "leave" else {"points": points}))
        line.update({"left": True} if kind == "leave" else {"sits_out": points})


def play_close_hand(rng, game, sheet):
    """Few and small totals, so that ties are common."""
    out, results, said = rng.choice([*sheet.playing * 3, None]), {}, {}
    for seat in sheet.playing:
        left = [phase for phase in sheet.phases if phase not in sheet.line(seat)["done"]] or [None]
        phase = rng.choice(left) if sheet.progress == "any_order" else left[0]
        laid, points = seat == out or rng.random() < 0.8, 0 if seat == out else rng.choice([0, 5])
        results[seat] = seat == out, phase if laid else None, points
        said[seat] = Entry(out=seat == out, laid=laid, points=points, phase=phase)
    record(game, said)
    sheet.hand(results)


def busy_game(rng):
    """Yields the game and its paper twin after each event."""
    game = new_game(rng, 5)
    sheet = Sheet([phase.number for phase in game.rules.phases], game.rules.progress, game.seats, game.dealer)
    while not sheet.winners:
        (change_seats if not sheet.tied and rng.random() < 0.4 else play_close_hand)(rng, game, sheet)
        yield game, sheet


def test_the_replay_agrees_with_a_score_kept_on_paper():
    reasons = set()
    for seed in seeds(250):
        for game, sheet in busy_game(Random(seed)):
            state = game.state
            assert [(s.seat, s.completed, s.total, s.rank) for s in state.standings] == sheet.standings(), (
                seed
            )
            assert list(state.winners) == sheet.winners, seed
            if not sheet.winners:
                assert (list(state.deal.choices), state.dealer) == (sheet.playing, sheet.dealer), seed
        reasons.add(state.reason)
    assert reasons == {"only_finisher", "lowest_finisher", "tiebreak", "lowest_total"}


def test_no_event_is_lost_whatever_is_deleted_and_however_the_rules_are_corrected():
    for seed in seeds(150):
        rng = Random(seed)
        *_, (game, _) = busy_game(rng)
        game.events = [event for event in game.events if rng.random() < 0.8]
        state = game.change("rules", rules=rng.choice([game.rules, random_rules(rng)])).state
        assert len(state.timeline) == len(game.events)
        assert [hand.number for hand in state.hands] == list(range(1, len(state.hands) + 1))
        for hand in state.hands:
            assert all(flag.forceable for flag in hand.flags)
            assert hand.counted or hand.flags
        for standing in state.standings:
            assert len(set(standing.completed)) == len(standing.completed)
            assert not (standing.left and standing.seat in state.winners)
        assert state.ended or all(state.deal.choices.values())
