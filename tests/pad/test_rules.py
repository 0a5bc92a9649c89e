"""What the pad works out from its tables is what the rules engine says."""

from contextlib import suppress
from random import Random

import pytest

from scorekeeper.rules.editions import EDITIONS
from scorekeeper.rules.hands import Deal, Entry, doubt_hand, infer_laid, settle_each
from scorekeeper.rules.option_kinds import Number, Numbers, OneOf, Switch
from scorekeeper.rules.options import read_rules
from scorekeeper.rules.problems import Refused
from scorekeeper.rules.ruleset import OPTIONS
from tests.pad.scripts import data

STAYS = {"points": 60, "laid": False}


def values_of(option):
    match option:
        case Switch():
            return [True, False]
        case Number():
            return [option.allowed[0], min(option.allowed[-1], 50), *["face"] * option.or_face]
        case OneOf():
            return list(map(str, option.choices))
        case Numbers():
            return [{name: value} for name, part in option.parts.items() for value in values_of(part)]
    raise AssertionError(f"A new kind of option: {option}")


def every_option(progress):
    """Each edition and each option's values in this order of play, as far as they make different games."""
    changes = [{"edition": name} for name in EDITIONS] + [{"values": {"low": "face", "high": "face"}}]
    changes += [{name: value} for name, option in OPTIONS.items() for value in values_of(option)]
    found = {}
    for change in changes:
        # Phases that fit the smallest hand.
        phases = {"phases": [1, 2, 4]} if "hand_size" in change else {}
        rules = {**change, **phases, "progress": progress}
        with suppress(Refused):
            found[read_rules(rules)] = rules
    assert len(found) > len(OPTIONS)
    return found.items()


def entries_for(rules, phase, rng):
    held = [{"points": points} for points in {5, 45, 50, 55, 100, 105, *rng.sample(range(1, 260), 6)}]
    held += [{"cards": " ".join(map(str, range(1, count + 1)))} for count in (1, 4, 7, 10, 12)]
    said = [{"laid": True}, {"laid": False}]
    if rules.keep_points:
        said.append({})
    else:
        held = [{}]
    return [one | two | named for one in held for two in said for named in ({}, {"phase": phase.number})]


@pytest.mark.parametrize("progress", values_of(OPTIONS["progress"]))
def test_the_pad_infers_and_doubts_what_the_server_does_and_asks_where_that_guesses(
    api, member, call, progress
):
    rng = Random(1)
    for rules, given in every_option(progress):
        table = {"rules": data(member.get(f"/games/{api.start(**given)['id']}").text, "pad")["rules"]}
        hands = [(phase,) for phase in (rules.phases[0], rng.choice(rules.phases[1:]))]
        if rules.order.players_choose:
            hands.append(rules.phases)
        for choices in hands:
            entries = entries_for(rules, choices[0], rng)
            judged = call("judge", table, {"choices": [phase.number for phase in choices]}, entries)
            deal = Deal(rules, {0: choices[:1], 1: choices})
            for entry, (score, is_doubted) in zip(entries, judged, strict=True):
                results, _ = settle_each(deal, {0: Entry(out=True), 1: Entry(**entry)})
                result, case = results.get(1), (given, choices, entry)
                is_unsaid = "laid" not in entry and not (rules.order.players_choose and "phase" in entry)
                if is_unsaid and "points" in entry and infer_laid(rules, choices, entry["points"]) is None:
                    assert score is None and not (result and result.laid), case
                    continue
                assert score == (result and [result.points, result.laid, result.phase]), case
                codes = {problem.code for problem in doubt_hand(deal, results)}
                assert is_doubted == bool(codes & {"impossible_total", "card_count"}), case


def table_of(page):
    game = data(page, "state")
    totals = {str(player["seat"]): player["total"] for player in game["players"]}
    return {"rules": data(page, "pad")["rules"], "totals": totals, **(game["next"] or {"ended": True})}


each_variant = pytest.mark.parametrize(
    "rules",
    [
        *({"progress": progress} for progress in values_of(OPTIONS["progress"])),
        {"out_bonus": 10, "max_tries": 1},
        {"max_tries": 2},
    ],
    ids=str,
)


@each_variant
def test_hands_that_wait_lead_to_the_same_table_and_winner(api, member, call, rules):
    ties, progress = 0, rules.get("progress")
    for seed in range(12):
        rng, game = Random(seed), api.start("Ann", "Ben", "Cy", phases=[1, 4, 9], **rules)
        path = f"/games/{game['id']}"
        if seed % 3 == 0:
            member.post(f"{path}/seats/sit-out", {"player": seed % 2, "points": "" if seed % 2 else 10})
        table = table_of(member.get(path).text)
        assert any("sitsOut" in seat for seat in table["seats"]) == (seed % 3 == 0)
        after = 0
        while not table.get("ended"):
            playing = [seat for seat in table["seats"] if "sitsOut" not in seat]
            out, entries = rng.choice([*playing, None]), {}
            for seat in playing:
                entry = {"out": True} if seat is out else dict(rng.choice([*[{"points": 5}] * 4, STAYS]))
                if progress == "any_order" and entry.get("points") != 60:
                    entry["phase"] = rng.choice(seat["choices"])
                entries[seat["seat"]] = entry
            after = member.send(f"{path}/hands", {"after": after, "results": entries, "force": True}).json[
                "hand"
            ]
            table, saved = call("afterHand", table, entries), table_of(member.get(path).text)
            assert {key: table[key] for key in saved} == saved
            ties += table["tiebreak"]
        names = [player["name"] for player in game["players"]]
        assert [names[winner["seat"]] for winner in table["winners"]] == api.game(game)["winners"]
    assert (ties > 0) == (progress != "everyone_advances")


@each_variant
def test_a_correction_that_waits_leads_to_the_same_totals_and_phases(api, member, call, rules):
    progress = rules.get("progress")

    def laid(points, phase):
        return {"points": points, "laid": True, **({"phase": phase} if progress == "any_order" else {})}

    game = api.start("Ann", "Ben", "Cy", **rules)
    game = api.play(game, (laid(0, 1), laid(15, 2), 60), (laid(0, 3), 70, 80))
    path, corrected = (
        f"/games/{game['id']}",
        (laid(5, 4), {"points": 55, "laid": False}, laid(0, 2) | {"out": True}),
    )
    page = member.get(path).text
    before = data(page, "state")
    waiting = call("afterCorrection", data(page, "pad")["rules"], before, before["hands"][0]["id"], corrected)
    assert api.correct(game, 1, *corrected).status_code == 200
    saved = data(member.get(path).text, "state")
    assert (waiting["players"], waiting["next"]) == (saved["players"], saved["next"])
    for key in ("totals", "seats"):
        assert [hand[key] for hand in waiting["hands"]] == [hand[key] for hand in saved["hands"]]
