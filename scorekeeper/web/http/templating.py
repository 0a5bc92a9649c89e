"""What every template can use."""

import decimal
import re
from collections.abc import Callable
from typing import Any

from flask import Flask, g
from flask.json.provider import DefaultJSONProvider
from jinja2 import pass_context
from jinja2.ext import Extension
from sqlalchemy import select

from ...games.names import distinct_initials
from ...i18n.cards import card_name, is_purple, phase_words
from ...i18n.games import change_words, head_start_note
from ...i18n.problems import describe, describe_alone
from ...i18n.rulesets import rules_name, rules_summary
from ...i18n.table import ordinal
from ...i18n.translate import LANGUAGES, _, all_of, language, sentence_case, translations
from ...i18n.variants import progress_style, score_style
from ...models import Family, Player, db
from ...settings import current_settings
from ..access import Role, current_role
from ..access.grants import my_child
from ..access.seats import may_enter
from .assets import asset_url, stylesheets
from .locale import (
    duration,
    format_date,
    format_datetime,
    format_decimal,
    format_percent,
    format_time,
    game_date,
)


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
    app.before_request(_round_halves_up)
    environment = app.jinja_env
    environment.filters = _Filters(environment.filters)
    environment.trim_blocks = True
    environment.add_extension(_Unindented)
    environment.add_extension("jinja2.ext.i18n")
    environment.install_gettext_callables(  # type: ignore[attr-defined]
        gettext=lambda text: translations().gettext(text),
        ngettext=lambda *forms: translations().ngettext(*forms),
        pgettext=lambda context, text: translations().pgettext(context, text),
        newstyle=True,
    )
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
    environment.filters["dateformat"] = format_date
    environment.filters["timeformat"] = format_time
    environment.filters["datetimeformat"] = format_datetime
    environment.filters["decimalformat"] = format_decimal
    environment.filters["percentformat"] = format_percent


def _round_halves_up() -> None:
    """Make Babel round halves up. The thread's default decimal context would show 5 of 8 as 62%."""
    decimal.getcontext().rounding = decimal.ROUND_HALF_UP


def initials(player: Player) -> str:
    """Return the player's emoji, or else the letters that tell them from the rest of their family."""
    if player.emoji:
        return player.emoji
    by_family: dict[str, dict[str, str]] = g.setdefault("initials", {})
    if player.family_id not in by_family:
        names = select(Player.name).filter_by(family_id=player.family_id, emoji="").order_by(Player.id)
        by_family[player.family_id] = distinct_initials(list(db.session.scalars(names)))
    return by_family[player.family_id].get(player.name, player.name[0].upper())


def family_name(family: Family) -> str:
    """Return its name or, if it has none, words that tell it from other families."""
    return family.name or _("the family started on %(date)s", date=format_date(family.created_at))
