"""What every template can use."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

from babel.units import format_unit
from flask import Flask, g
from flask.json.provider import DefaultJSONProvider
from jinja2 import pass_context
from jinja2.ext import Extension
from jinja2.filters import FILTERS
from sqlalchemy import select

from ...games.names import distinct_initials
from ...i18n.cards import card_name, is_purple, phase_words
from ...i18n.games import change_words, head_start_note
from ...i18n.problems import describe, describe_alone
from ...i18n.rulesets import rules_name, rules_summary
from ...i18n.table import ordinal
from ...i18n.translate import LANGUAGES, _, all_of, language, sentence_case
from ...i18n.variants import progress_style, score_style
from ...models import Family, Game, Player, db
from ...settings import current_settings
from ..access import Role, current_role
from ..access.grants import my_child
from ..access.seats import may_enter, my_seat, only_own_cards
from .assets import asset_url, stylesheets
from .locale import format_date, viewer_zone


class _Json(DefaultJSONProvider):
    # Results are in seat order.
    sort_keys = False
    compact = True


class _Filters(dict[str, Callable[..., object]]):
    """Has each filter that is added run at every use.

    Jinja works out `"B" | colour_name` when it compiles a template, in the language of whoever asked first,
    unless the filter takes the context.
    """

    def __setitem__(self, name: str, function: Callable[..., object]) -> None:
        super().__setitem__(name, pass_context(lambda _, *values, **options: function(*values, **options)))


class _Unindented(Extension):
    """Takes the indentation out of a template as it is compiled, so that no phone downloads it."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)


def install(app: Flask) -> None:
    app.json = _Json(app)
    environment = app.jinja_env
    added, environment.filters = environment.filters, _Filters(FILTERS)
    for name in added.keys() - FILTERS.keys():
        environment.filters[name] = added[name]
    environment.trim_blocks = True
    environment.add_extension(_Unindented)
    environment.policies["ext.i18n.trimmed"] = True
    environment.policies["json.dumps_kwargs"] = {
        "sort_keys": True,
        "ensure_ascii": False,
        "separators": (",", ":"),
    }
    names: dict[str, Any] = {
        "Role": Role,
        "LANGUAGES": LANGUAGES,
        "asset_url": asset_url,
        "is_purple": is_purple,
        "language": language,
        "may_enter": may_enter,
        "my_child": my_child,
        "my_seat": my_seat,
        "only_own_cards": only_own_cards,
        "progress_style": progress_style,
        "role": current_role,
        "score_style": score_style,
        "settings": current_settings,
        "stylesheets": stylesheets,
    }
    environment.globals.update(names)
    for function in (
        all_of,
        card_name,
        change_words,
        describe,
        describe_alone,
        duration,
        family_name,
        game_date,
        head_start_note,
        initials,
        ordinal,
        phase_words,
        rules_name,
        rules_summary,
        sentence_case,
    ):
        environment.filters[function.__name__] = function


def initials(player: Player) -> str:
    """Return the player's emoji, or else the letters that tell them from the rest of their family."""
    if player.emoji:
        return player.emoji
    by_family: dict[str, dict[str, str]] = g.setdefault("initials", {})
    if player.family_id not in by_family:
        names = select(Player.name).filter_by(family_id=player.family_id, emoji="").order_by(Player.id)
        by_family[player.family_id] = distinct_initials(list(db.session.scalars(names)))
    return by_family[player.family_id].get(player.name, player.name[0].upper())


def local_start(game: Game) -> datetime:
    """Return when the game began, by the viewer's clock."""
    return game.started_at if game.zoneless else game.started_at.astimezone(viewer_zone())


def game_date(game: Game, style: str = "medium") -> str:
    return format_date(local_start(game).date(), style)


def family_name(family: Family) -> str:
    """Return its name or, if it has none, words that tell it from other families."""
    return family.name or _("the family started on %(date)s", date=format_date(family.created_at))


def duration(minutes: int) -> str:
    """Return a length of time such as "1 hr 25 min"."""
    parts = zip(divmod(minutes, 60), ("duration-hour", "duration-minute"), strict=True)
    words = (format_unit(count, unit, "short", locale=language()) for count, unit in parts if count)
    return " ".join(words).replace(" ", "\N{NO-BREAK SPACE}")
