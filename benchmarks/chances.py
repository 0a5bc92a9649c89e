"""How well the chances of winning foretell simulated games that they were not fitted to.

The games come from `history.sample`, which plays each hand as a race between players of unequal
skill. The forecast knows none of that: only how often a separate family laid each phase.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import mean

from scorekeeper import create_app
from scorekeeper.games.families import create_family
from scorekeeper.history.chances import chances_by_hand, family_rates
from scorekeeper.history.sample import PLAYERS, fill_family, simulate_game
from scorekeeper.rules.editions import CLASSIC
from scorekeeper.settings import Settings

FITTED_TO = (0, 5, 200)
BANDS = 10


def fitted_rates(games):
    with tempfile.TemporaryDirectory() as folder, create_app(Settings(data_dir=Path(folder))).app_context():
        family = create_family("Benchmark")
        fill_family(family, games, seed=1, rules=CLASSIC)
        return family_rates(family, CLASSIC)


def unseen_games(count):
    rng, skills = Random(2), [skill for skill, _ in PLAYERS.values()]
    return [simulate_game(rng, CLASSIC, rng.sample(skills, rng.randint(2, 6)))[1] for _ in range(count)]


def forecasts(games, rates):
    """After each hand but the last, which needs no forecast: each player's chance, and whether they won."""
    return [
        [(chance, seat in state.winners) for seat, chance in chances.items()]
        for state in games
        for chances in chances_by_hand(state, rates)[:-1]
    ]


def brier(tables):
    """The squared error, summed over a table's players and averaged over the forecasts."""
    return mean(sum((chance - won) ** 2 for chance, won in table) for table in tables)


def calibration(tables):
    """For each band of chances: how many forecasts, their mean, and how many of them came true."""
    bands = [[] for _ in range(BANDS)]
    for chance, won in (forecast for table in tables for forecast in table):
        bands[min(int(chance * BANDS), BANDS - 1)].append((chance, won))
    return {
        band: (len(found), mean(chance for chance, _ in found), mean(won for _, won in found))
        for band, found in enumerate(bands)
        if found
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    games = unseen_games(parser.parse_args().games)
    print(f"{len(games)} simulated classic games of 2 to 6 players. No real game was used.")
    print("The Brier score should be below that of even chances.\n")
    print(f"{'Fitted to':>16}{'Brier':>8}{'even chances':>14}{'calibration error':>19}")
    missed = False
    for count in FITTED_TO:
        tables = forecasts(games, fitted_rates(count))
        score, even = brier(tables), brier([[(1 / len(table), won) for _, won in table] for table in tables])
        bands = calibration(tables)
        error = sum(n * abs(said - won) for n, said, won in bands.values()) / sum(map(len, tables))
        missed |= score >= even
        print(f"{count:10} games{score:8.3f}{even:14.3f}{error:19.1%}", flush=True)
    print(f"\nCalibration when fitted to {FITTED_TO[-1]} games")
    print(f"{'Band':>9}{'forecasts':>11}{'said':>8}{'won':>8}")
    for band, (count, said, won) in bands.items():
        print(f"{f'{100 * band // BANDS}–{100 * (band + 1) // BANDS}%':>9}{count:11}{said:8.1%}{won:8.1%}")
    return missed


if __name__ == "__main__":
    sys.exit(main())
