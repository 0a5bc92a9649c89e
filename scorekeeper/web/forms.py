"""What the pages' forms share: typed fields with errors in our own words, and edits that lose no other."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from typing import Any, Self

from flask import redirect, render_template, url_for
from flask_wtf import FlaskForm
from werkzeug import Response
from wtforms import BooleanField, Field, HiddenField, IntegerField, StringField
from wtforms.form import BaseForm
from wtforms.i18n import get_translations
from wtforms.validators import Optional, Regexp, ValidationError

from ..errors import Unconfirmed
from ..i18n.problems import describe_alone
from ..i18n.translate import _, language
from ..models import Family
from ..rules.problems import Message, Problem, Refused
from ..rules.shapes import whole_number
from ..storage.transactions import writing
from .http.errors import seat_names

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
    return [describe_alone(problem, seat_names()) for problem in refused.problems]


@contextmanager
def _as_field_error() -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        raise ValidationError(" ".join(messages_of(refused))) from None


class Form(FlaskForm):  # type: ignore[misc]
    class Meta:
        # Every POST has been checked by the time it reaches a view.
        csrf = False

        def get_translations(self, _form: BaseForm) -> object:
            return get_translations([language()])

    @property
    def messages(self) -> list[str]:
        """Every error of the form and its fields."""
        return [message for messages in self.errors.values() for message in messages]

    def typed(self, name: str) -> str:
        """Return the text that was sent for a field, or "" if the form has no such field."""
        return next(iter(self[name].raw_data or ()), "") if name in self else ""

    def require_valid(self) -> Self:
        """Return the form, or raise `Refused`. For a button's hidden fields, with no place for an error."""
        if not self.validate():
            raise Refused(*(Problem.of("field_invalid", "%(text)s", text=text) for text in self.messages))
        return self


class ConfirmForm(Form):
    confirmed = FlagField()


class BackForm(Form):
    #: A path of ours.
    next = TextField(validators=[Regexp(r"(?a)/(?!/)[\w/?=&%+.,~-]*\Z")])


class EditForm(Form):
    """Edits stored values without undoing a change that was made since the form was drawn.

    It takes the stored values by field name. Its template must include `form.shown`.
    """

    #: A digest of each stored value that the user has seen.
    shown = HiddenField()

    def __init__(self, prefix: str = "", /, **stored: object) -> None:
        super().__init__(prefix=prefix, **stored, shown=digests(stored))

    def merge(self, **stored: object) -> None:
        """Call inside the transaction, with the values as they are now.

        A field that the user left alone takes the stored value. One that both have changed keeps what was
        typed and gets an error that quotes the other value; sending the form again then replaces that.
        """
        typed = {name: self[name].data for name in stored}
        edited, clashes = compare_edits(self.shown.data or "", typed, stored)
        for name in stored.keys() - edited:
            self[name].data = stored[name]
        for name in clashes:
            words = self.in_words(name, stored[name])
            self[name].errors = [
                _("Someone else has changed this to “%(text)s”. Save again to use yours.", text=words)
                if words
                else _("Someone else has cleared this. Save again to use yours.")
            ]
        self.shown.data = digests(stored)

    def in_words(self, name: str, value: object) -> str:
        """Return a field's value as an error should quote it."""
        return str(value)


def compare_edits(
    shown: str, typed: Mapping[str, object], stored: Mapping[str, object]
) -> tuple[list[str], list[str]]:
    """Return the names of the values that the user edited, and of those that someone else has changed too.

    `shown` has the `digests` of the stored values that the user has seen.
    """
    seen = shown.split()
    edited = [name for name in stored if _digest(name, typed[name]) not in seen]
    known = {*seen, *digests(typed).split()}
    return edited, [name for name in edited if _digest(name, stored[name]) not in known]


def digests(values: Mapping[str, object]) -> str:
    return " ".join(_digest(name, value) for name, value in values.items())


def _digest(name: str, value: object) -> str:
    # Browsers send every line break as CRLF.
    text = f"{name}={value}".replace("\r\n", "\n")
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


@contextmanager
def refusals_on(target: Form | Field) -> Iterator[None]:
    """Turn a refusal inside the block into the form's or field's errors, and let the view carry on."""
    try:
        yield
    except Unconfirmed:
        raise
    except Refused as refused:
        if isinstance(target, Field):
            target.errors = [*target.errors, *messages_of(refused)]
        else:
            target.form_errors += messages_of(refused)


class _Invalid(Exception):
    pass


@contextmanager
def all_or_nothing(form: Form, family: Family) -> Iterator[None]:
    """Run the block in one transaction, and roll it back if it leaves the form with any error."""
    with suppress(_Invalid), writing(family):
        yield
        if form.errors:
            raise _Invalid


def render_form(template: str, form: Form, /, **context: object) -> tuple[str, int]:
    """Return the page that has this `form`, with the status 422 if it has errors."""
    return render_template(template, form=form, **context), 422 if form.errors else 200


def is_confirmed() -> bool:
    """Return whether the user has said yes to the consequences that an `Unconfirmed` listed."""
    return ConfirmForm().confirmed.data


def ask_first(code: str, message: Message, /, **params: object) -> None:
    """Show this problem's message as a question, and go on only once the user has said yes."""
    if not is_confirmed():
        raise Unconfirmed(Problem(code, params, message=message))


def redirect_to(endpoint: str, **values: object) -> Response:
    return redirect(url_for(endpoint, **values), 303)  # type: ignore[arg-type]


def redirect_back(endpoint: str = "home.page", **values: object) -> Response:
    """Redirect to the page that the form names in `next` if that is one of ours, or else to the endpoint."""
    form = BackForm()
    return redirect(form.next.data, 303) if form.validate() else redirect_to(endpoint, **values)
