"""Typed form fields and validators, whose errors are in the app's own words."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from wtforms import BooleanField, Field, IntegerField, StringField
from wtforms.form import BaseForm
from wtforms.validators import Optional, ValidationError

from ..rules.problems import Refused
from ..rules.shapes import whole_number
from ..serving.problems import seat_names
from ..wording.problems import describe_alone
from ..wording.translate import _

#: Ids, seat numbers and versions: whatever fits a database column.
ANY_COUNT = range(10**9)


def typed_number(text: str) -> int | None:
    """Return the whole number that was typed, with any kind of minus, or None if it is none."""
    match = re.fullmatch(r"([-−–]?) ?(\d{1,9})", text.strip())
    return int(match[2]) * (-1 if match[1] else 1) if match else None


class TextField(StringField):
    """Text, which is empty rather than None if it was not sent."""

    data: str

    def process_data(self, value: str | None) -> None:
        self.data = value or ""

    def process_formdata(self, valuelist: list[Any]) -> None:
        # Flask-WTF also hands over a file that is sent under this name.
        super().process_formdata([value for value in valuelist if isinstance(value, str)])


class NumberField(IntegerField):
    """A whole number among those `allowed`. Its error names it by its label, which is marked with `N_`."""

    def __init__(
        self, label: str = "", validators: Sequence[Any] = (), *, allowed: range = ANY_COUNT, **options: Any
    ) -> None:
        super().__init__(label, list(validators), **options)
        self.allowed, self.text = allowed, ""

    def process_formdata(self, valuelist: list[str]) -> None:
        if valuelist:
            self.text = valuelist[0].strip()
            self.data = typed_number(self.text)

    def pre_validate(self, form: BaseForm) -> None:
        with _as_field_error():
            name = _(str(self.label.text)) if self.label.text else self.name
            whole_number(name, self.text if self.data is None else self.data, self.allowed)


def optional_number(label: str = "", allowed: range = ANY_COUNT) -> NumberField:
    """Return a field whose data is None if it was left empty."""
    return NumberField(label, [Optional()], allowed=allowed)


class FlagField(BooleanField):
    """True if a button or hidden input sent anything but 0."""

    false_values = (False, "", "0", "false")


class ListField(Field):
    """Every text sent under one name."""

    data: list[str]

    def process_data(self, value: list[str] | None) -> None:
        self.data = list(value or ())

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = [value for value in valuelist if isinstance(value, str)]


def accepted_by(check: Callable[[Any], object]) -> Callable[[BaseForm, Field], None]:
    """Return a validator that passes the field's data to `check`, and reports what that refuses."""

    def validate(_form: BaseForm, field: Field) -> None:
        with _as_field_error():
            check(field.data)

    return validate


def messages_of(refused: Refused) -> list[str]:
    """Return the problems in words, without the API's name for the field: their place says which it is."""
    problems = [
        replace(problem, params={key: value for key, value in problem.params.items() if key != "within"})
        for problem in refused.problems
    ]
    return [describe_alone(problem, seat_names()) for problem in problems]


@contextmanager
def _as_field_error() -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        raise ValidationError(" ".join(messages_of(refused))) from None
