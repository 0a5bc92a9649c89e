"""The kinds of option that `Rules` is made of.

Each is a `Shape` with words. The reader, the forms, the wording and the API's schema all work from it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from .shapes import (
    API,
    Context,
    Member,
    Plain,
    Record,
    Schema,
    Shape,
    number_in,
    one_of,
    switch,
    whole_number,
)


@dataclass(frozen=True)
class Option(Shape):
    label: str
    #: `options_of` takes these two from the field that the option annotates.
    name: str = field(default="", kw_only=True)
    default: Any = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Switch(Option):
    """A house rule that is played or not. Its words describe the value that is not the default."""

    hint: str
    #: Another switch, which is played whenever this one is.
    includes: str | None = None

    @property
    def checkbox(self) -> str:
        """The form field's name. A form sends only what is ticked, so a tick must mean the other value."""
        return f"no_{self.name}" if self.default else self.name

    def read(self, name: str, value: object, context: Context) -> bool:
        return switch(name, value)

    def schema(self) -> Schema:
        return {"type": "boolean"}

    def is_played(self, rules: object) -> bool:
        """Return whether these rules have the house rule."""
        return bool(getattr(rules, self.name) != self.default)

    def value(self, *, played: bool) -> bool:
        """Return the option's value with the house rule, or without it."""
        return bool(played != self.default)


@dataclass(frozen=True)
class Number(Option):
    allowed: range
    #: For the name of a rule set in which it differs from the edition's, with `%(count)s`.
    summary: str = ""
    #: Also takes "face": each card costs its own number.
    or_face: bool = False

    def read(self, name: str, value: object, context: Context) -> object:
        return value if self.or_face and value == "face" else whole_number(name, value, self.allowed)

    def schema(self) -> Schema:
        number = number_in(self.allowed).schema()
        return {"anyOf": [number, {"const": "face"}]} if self.or_face else number


@dataclass(frozen=True)
class HouseNumber(Number):
    """A house rule with a number that is typed. At 0 it is not played."""

    #: For the rules page, with `%(count)s`.
    meaning: str = field(kw_only=True)
    hint: str = field(kw_only=True)
    #: The key of an article on that page whose answer would be wrong without its `meaning`.
    article: str = field(default="", kw_only=True)


class ChoiceWords(NamedTuple):
    label: str
    hint: str = ""


@dataclass(frozen=True)
class OneOf(Option):
    choices: Mapping[str, ChoiceWords]

    def read(self, name: str, value: object, context: Context) -> object:
        return one_of(self.choices).read(name, value, context)

    def write(self, value: object, context: Context) -> str:
        return str(value)

    def schema(self) -> Schema:
        return one_of(self.choices).schema()


@dataclass(frozen=True)
class Numbers(Option):
    """Several numbers under one key, each of which may be given by itself."""

    parts: Mapping[str, Number]

    def read(self, name: str, value: object, context: Context) -> object:
        """Return the parts that were given, by their names."""
        return self._record().read(name, value, API)

    def write(self, value: object, context: Context) -> object:
        return {name: getattr(value, name) for name in self.parts}

    def schema(self) -> Schema:
        return self._record().schema()

    def _record(self) -> Record:
        def named(key: str, part: Number) -> Shape:
            return Plain(lambda _, value: part.read(f"{self.name}.{key}", value, API), part.schema())

        return Record(dict, {key: Member(key, named(key, part), False) for key, part in self.parts.items()})


def options_of(cls: Any) -> dict[str, Any]:
    """Return the options with which the fields of a dataclass are `Annotated`, by name."""
    return {
        each.name: replace(option, name=each.name, default=each.default)
        for each in fields(cls)
        for option in getattr(each.type, "__metadata__", ())
    }
