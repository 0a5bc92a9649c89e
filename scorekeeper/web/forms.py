"""What the pages' forms share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from flask import redirect, request, url_for
from flask_wtf import FlaskForm
from werkzeug import Response
from wtforms import Field

from ..games.errors import Unconfirmed
from ..rules.problems import Problem, Refused
from ..serving.problems import seat_names
from ..wording.problems import describe_alone


class Form(FlaskForm):  # type: ignore[misc]
    class Meta:
        # Every POST has been checked by the time it reaches a view.
        csrf = False


@contextmanager
def refusals_on(target: Form | Field) -> Iterator[None]:
    """A refusal inside the block becomes the form's or field's errors, and the view carries on."""
    try:
        yield
    except Unconfirmed:
        raise
    except Refused as refused:
        messages = [describe_alone(problem, seat_names()) for problem in refused.problems]
        if isinstance(target, Field):
            target.errors = [*target.errors, *messages]
        else:
            target.form_errors += messages


def form_status(*forms: Form) -> int:
    return 422 if any(form.errors for form in forms) else 200


def confirmed() -> bool:
    """Whether the user has seen the consequences that an `Unconfirmed` listed."""
    return request.form.get("confirmed") == "1"


def ask_first(code: str, **params: object) -> None:
    """Show this problem's message as a question, and go on only once the user has said yes."""
    if not confirmed():
        raise Unconfirmed(Problem(code, params))


def see(endpoint: str, **values: object) -> Response:
    return redirect(url_for(endpoint, **values), 303)  # type: ignore[arg-type]


def go_back() -> Response:
    """To the page that the form names in `next`, if that is one of ours."""
    path = request.form.get("next", "")
    return redirect(
        path if re.fullmatch(r"/(?!/)[\w/?=&%+.,~-]*", path, re.ASCII) else url_for("home.page"), 303
    )
