"""Saving a form whose fields are each checked by the change that they make."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ...models import Family
from ...storage.transactions import writing
from ..forms import Form


class _Faulty(Exception):
    pass


@contextmanager
def all_or_nothing(form: Form, family: Family) -> Iterator[None]:
    """One transaction, rolled back if the block leaves the form with any error."""
    with suppress(_Faulty), writing(family):
        yield
        if form.errors:
            raise _Faulty
