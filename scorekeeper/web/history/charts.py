"""The line charts, each with the table that says the same in text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import ceil

from babel.dates import format_skeleton

from ...games.loading import LoadedGame
from ...games.stats import counted_hands
from ...history.chances import RUNS, chances_by_hand, chances_now, family_rates
from ...history.charts import Plot, Series, plot, round_ticks
from ...history.ratings import START, Ratings
from ...i18n.translate import _, language
from ...i18n.variants import progress_style
from ...models import Player
from ...rules.replay import replay_game
from ..http.locale import format_date, format_decimal, format_percent, viewer_zone

MAX_RATING_STEPS = 30
#: Of a longer game, evenly spaced hands up to the last. Each costs a simulation.
MAX_HANDS_DRAWN = 50


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    plot: Plot
    #: One for each of the plot's lines.
    players: list[Player]
    #: Those whose lines stand out.
    stars: list[Player]
    #: What the table's rows are, and each one's heading and cells.
    across: str
    rows: list[tuple[str, list[str]]]


def game_charts(loaded: LoadedGame, seats: list[int]) -> dict[str, Chart]:
    state = loaded.state
    counted = list(counted_hands(state))
    if not counted:
        return {}
    every = ceil(len(counted) / MAX_HANDS_DRAWN)
    drawn = slice((len(counted) - 1) % every, None, every)
    steps = counted[drawn]
    thinned = _("%(shown)s of %(all)s hands are drawn", shown=len(steps), all=len(counted))
    numbers = [str(step.hand.number) for step in steps]
    ticks = {at: numbers[at - 1] for at in round_ticks(0, len(steps), 9) if 0 < at <= len(steps)}
    first_seats = [seat.number for seat in loaded.game.seats if not seat.late]
    # The leader's line is the top lane, and their name the first.
    places = {standing.seat: standing.rank for standing in state.standings}
    seats = sorted(seats, key=lambda seat: places.get(seat, len(seats)))
    # A child is not shown how slim their chances were.
    grown_ups = [seat for seat in seats if not loaded.players[seat].is_child]

    def chart(
        name: str,
        title: str,
        caption: str,
        marks: Sequence[Mapping[int, float]],
        y_ticks: range,
        words: Callable[[float], str] = _whole,
        start: Mapping[int, float] | None = None,
    ) -> Chart:
        start = start or dict.fromkeys(first_seats, 0)
        series: list[tuple[str, Series]] = []
        shown = grown_ups if name == "chances" else seats
        for seat in shown:
            later = [mark[seat] if seat in s.present else None for s, mark in zip(steps, marks, strict=True)]
            series.append((loaded.name(seat), [None if later[0] is None else start.get(seat), *later]))
        labels = {at: _percent(at) if name == "chances" else _whole(at) for at in y_ticks}
        return Chart(
            name,
            title,
            caption if every == 1 else f"{caption} · {thinned}",
            plot(series, ticks, labels, apart=name == "race"),
            [loaded.players[seat] for seat in shown],
            [loaded.players[seat] for seat in state.winners],
            _("Hand"),
            _rows(numbers, series, words),
        )

    style = progress_style(state.rules)
    lays = [accumulate([seat in s.results and s.results[seat].laid for s in counted]) for seat in seats]
    laid = [dict(zip(seats, counts, strict=True)) for counts in zip(*lays, strict=True)][drawn]
    done = [style.race(step.hand.completed, so_far) for step, so_far in zip(steps, laid, strict=True)]
    phases = len(state.rules.phases)
    totals = [step.hand.totals for step in steps]
    every_total = [0, *(total for hand in totals for total in hand.values())]
    opening = replay_game(state.rules, first_seats, 0, list(state.head_starts.values()))
    rates = family_rates(loaded.game.family, state.rules)
    before = chances_now(opening, rates)
    start, *chances = (
        {s: 100 * c for s, c in each.items()} for each in [before, *chances_by_hand(state, rates, drawn)]
    )
    simulated = _("After each hand, from %(runs)s simulated endings", runs=format_decimal(RUNS))
    given = {each.seat: len(each.completed) for each in opening.standings}
    ahead = style.race(given, dict.fromkeys(given, 0))
    charts = [
        chart("race", _("The race"), style.race_caption(), done, round_ticks(0, phases, 10), start=ahead),
        chart(
            "points",
            _("Points"),
            _("The total after each hand; lower is better"),
            totals,
            round_ticks(min(every_total), max(every_total), 7),
            start={each.seat: each.total for each in opening.standings},
        ),
    ]
    if grown_ups:
        title = _("Chance of winning")
        charts.append(chart("chances", title, simulated, chances, range(0, 101, 25), _chance, start))
    return {each.name: each for each in charts}


def rating_chart(ratings: Ratings, players: list[Player]) -> Chart:
    steps = ratings.course(MAX_RATING_STEPS)
    series: list[tuple[str, Series]] = []
    for player in players:
        values = [None, *(after.get(player.id) for _upto, after in steps)]
        values[values.count(None) - 1] = START
        series.append((player.name, values))
    known = [value for _name, values in series for value in values if value is not None]
    days = [ratings.games[upto - 1].day(viewer_zone()) for upto, _after in steps]
    skeleton = "MMMd" if (days[-1] - days[0]).days < 300 else "yMMM"
    dates: dict[str, int] = {}
    for at in (len(steps), (len(steps) + 1) // 2, max(1, len(steps) // 10))[: 1 if len(steps) < 3 else 3]:
        dates.setdefault(format_skeleton(skeleton, days[at - 1], locale=language()), at)
    y_ticks = {at: _whole(at) for at in round_ticks(min(known), max(known))}
    return Chart(
        "ratings",
        _("Rating over time"),
        _("Everyone starts at %(rating)s", rating=START),
        plot(series, {at: date for date, at in dates.items()}, y_ticks),
        players,
        players[:1],
        _("Date"),
        _rows([format_date(day) for day in days], series, _whole),
    )


def _rows(
    headings: list[str], series: list[tuple[str, Series]], words: Callable[[float], str]
) -> list[tuple[str, list[str]]]:
    """Return the rows of a chart's table, without the starting point that its lines have."""
    cells = [["–" if value is None else words(value) for value in values[1:]] for _name, values in series]
    return [(heading, list(row)) for heading, row in zip(headings, zip(*cells, strict=True), strict=True)]


def _whole(number: float) -> str:
    return str(round(number))


def _percent(percent: float) -> str:
    return format_percent(round(percent / 100, 9))


def _chance(percent: float) -> str:
    """Return a chance in words, never rounded to none or to a win."""
    if 0 < percent < 1:
        return f"<{_percent(1)}"
    return f">{_percent(99)}" if 99 < percent < 100 else _percent(percent)
