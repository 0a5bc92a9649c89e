"""The one way to declare JSON. From a type come its reader, its writer and its JSON Schema.

What is read is a dataclass, and what is only answered a `TypedDict`. `Annotated` adds a `range` for a
number, a sentence for the schema, a `Key` or a `Shape` of its own.

>>> @dataclass
... class Bet:
...     points: Annotated[int, range(100), "What is at stake"]
...     doubled: bool = False
>>> read_json(Bet, {"points": 20}, "bet")
Bet(points=20, doubled=False)
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from enum import StrEnum
from functools import cache, partial
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Protocol,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from .problems import N_, Problem, Refused, quote, refuse

T = TypeVar("T")
Schema = Mapping[str, object]

UNKNOWN_CHOICE = Problem.of("unknown_choice", N_("%(field)s cannot be “%(text)s”. It is one of: %(known)s."))
EXPECTED_OBJECT = Problem.of("expected_object", N_("%(field)s must be an object of keys and values."))
FIELD_MISSING = Problem.of("field_missing", N_("%(field)s is required."))


class Dialect(StrEnum):
    """Where JSON stands. Each place has its own keys, and only the API refuses those it does not know."""

    API = "api"
    FILE = "file"
    STORED = "stored"


class SeatNames(Protocol):
    """Turns players' names into the seats of one game, and back."""

    #: Who was dealt into the first hand.
    @property
    def first_seats(self) -> Sequence[int]: ...

    def seat(self, name: str, *, new: bool = False) -> int: ...

    def name(self, seat: int) -> str: ...


@dataclass(frozen=True)
class Context:
    dialect: Dialect = Dialect.API
    #: None where seats are written as their numbers.
    names: SeatNames | None = None


API, STORED = Context(), Context(Dialect.STORED)


@dataclass(frozen=True)
class Key:
    """What a field is called in each dialect, if not by its own name. With "" it is not part of that one."""

    api: str | None = None
    file: str | None = None
    stored: str | None = None
    #: For a form, marked with `N_`.
    label: str = ""


class Shape:
    """How one value is read, written and described."""

    def read(self, name: str, value: object, context: Context) -> Any:
        """Return the value. Raises `Refused`, naming it as `name`."""
        raise NotImplementedError

    def write(self, value: Any, context: Context) -> object:
        return value

    def schema(self) -> Schema:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Plain(Shape):
    """A value that a function reads from its name and its JSON."""

    reader: Callable[[str, Any], object]
    described: Schema
    writer: Callable[[Any], object] = lambda value: value

    def read(self, name: str, value: object, context: Context) -> Any:
        return self.reader(name, value)

    def write(self, value: Any, context: Context) -> object:
        return self.writer(value)

    def schema(self) -> Schema:
        return self.described


@dataclass(frozen=True, eq=False)
class About(Shape):
    """More for a schema: limits that the game checks once it has tidied the value, or a description."""

    more: Schema
    inner: Shape = field(default_factory=Shape)

    def read(self, name: str, value: object, context: Context) -> Any:
        return self.inner.read(name, value, context)

    def write(self, value: Any, context: Context) -> object:
        return self.inner.write(value, context)

    def schema(self) -> Schema:
        return {**self.inner.schema(), **self.more}


@dataclass(frozen=True)
class ListOf(Shape):
    """A JSON list, which is read as a tuple."""

    item: Shape

    def read(self, name: str, value: object, context: Context) -> tuple[Any, ...]:
        items = enumerate(as_list(name, value))
        return tuple(self.item.read(f"{name}[{index}]", item, context) for index, item in items)

    def write(self, value: Iterable[object], context: Context) -> object:
        return [self.item.write(item, context) for item in value]

    def schema(self) -> Schema:
        return {"type": "array", "items": self.item.schema()}


@dataclass(frozen=True)
class MapOf(Shape):
    """A JSON object whose keys are data."""

    item: Shape

    def read(self, name: str, value: object, context: Context) -> dict[str, Any]:
        return {key: self.item.read(name, item, context) for key, item in as_object(name, value).items()}

    def write(self, value: Mapping[str, object], context: Context) -> object:
        return {key: self.item.write(item, context) for key, item in value.items()}

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self.item.schema()}


@dataclass(frozen=True)
class Member:
    """One field of a `Record`."""

    attribute: str
    shape: Shape
    required: bool
    label: str = ""
    #: In an answer, it may be null.
    nullable: bool = False
    default: object = None


@dataclass(frozen=True)
class Record(Shape):
    """A JSON object with known keys. A null is read as a key left out, and what is empty is not written."""

    build: Callable[..., object]
    members: Mapping[str, Member]
    title: str = ""

    def read(self, name: str, value: object, context: Context) -> Any:
        """Return what `build` makes of the fields. Raises `Refused` with the problems of them all."""
        data, members = as_object(name, value), self.members
        problems = [
            FIELD_MISSING.adding(field=key)
            for key, member in members.items()
            if member.required and data.get(key) is None
        ]
        values = {}
        for key, given in data.items():
            if key in members and given is not None:
                try:
                    values[members[key].attribute] = members[key].shape.read(key, given, context)
                except Refused as refused:
                    problems += refused.problems
            elif key not in members and context.dialect is Dialect.API:
                message = N_("%(field)s has no key “%(key)s”. Its keys are: %(known)s.")
                known = ", ".join(members)
                problems.append(Problem.of("unknown_key", message, field=name, key=quote(key), known=known))
        if problems:
            raise Refused(*problems)
        return self.build(**values)

    def write(self, value: object, context: Context) -> dict[str, object]:
        written = {}
        for key, member in self.members.items():
            own = getattr(value, member.attribute)
            if own != member.default:
                written[key] = member.shape.write(own, context)
        return written

    def schema(self) -> Schema:
        schemas = {key: member.shape.schema() for key, member in self.members.items()}
        nullable = [key for key, member in self.members.items() if member.nullable]
        return {
            **({"title": self.title} if self.title else {}),
            "type": "object",
            "properties": schemas | {key: {"anyOf": [schemas[key], {"type": "null"}]} for key in nullable},
            "required": [key for key, member in self.members.items() if member.required],
        }


def whole_number(field: str, value: object, allowed: range) -> int:
    """Return the value as an int. Raises `Refused`, naming `field`, unless it is an allowed whole number."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int) or value not in allowed:
        raise refuse(
            "expected_number",
            N_("%(field)s must be a whole number from %(least)s to %(most)s, not “%(text)s”."),
            field=field,
            least=allowed[0],
            most=allowed[-1],
            text=quote(value),
        )
    return value


def switch(field: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise refuse("expected_switch", N_("%(field)s must be true or false."), field=field)
    return value


def text(field: str, value: object) -> str:
    if not isinstance(value, str):
        raise refuse("expected_text", N_("%(field)s must be text."), field=field)
    return value


def as_object(field: str, value: object) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        raise Refused(EXPECTED_OBJECT.adding(field=field))
    return value


def as_list(field: str, value: object) -> Sequence[object]:
    if not isinstance(value, list | tuple):
        raise refuse("expected_list", N_("%(field)s must be a list."), field=field)
    return value


def choice(field: str, value: object, choices: Iterable[T]) -> T:
    for each in choices:
        if each == value:
            return each
    raise Refused(UNKNOWN_CHOICE.adding(field=field, text=quote(value), known=", ".join(map(str, choices))))


def number_in(allowed: range) -> Shape:
    schema = {"type": "integer", "minimum": allowed[0], "maximum": allowed[-1]}
    return Plain(partial(whole_number, allowed=allowed), schema)


def one_of(choices: Iterable[str]) -> Shape:
    return Plain(
        partial(choice, choices=list(choices)), {"type": "string", "enum": [*map(str, choices)]}, str
    )


_SIMPLE: dict[object, Shape] = {
    bool: Plain(switch, {"type": "boolean"}),
    str: Plain(text, {"type": "string"}),
    int: Plain(partial(whole_number, allowed=range(10**9)), {"type": "integer"}),
    float: Plain(lambda _, value: value, {"type": "number"}),
    object: Plain(lambda _, value: value, {}),
}


def shape_of(annotation: object, dialect: Dialect = Dialect.API) -> Shape:
    """Return the shape that a type declares."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _annotated(arguments[0], arguments[1:], dialect)
    if origin in (Union, UnionType, NotRequired):
        [only] = [each for each in arguments if each is not NoneType]
        return shape_of(only, dialect)
    if origin is Literal:
        return one_of(arguments)
    if origin in (list, tuple, Sequence):
        return ListOf(shape_of(arguments[0], dialect))
    if origin in (dict, Mapping):
        return MapOf(shape_of(arguments[1], dialect))
    if isinstance(annotation, type) and annotation not in _SIMPLE:
        return one_of(annotation) if issubclass(annotation, StrEnum) else record_of(annotation, dialect)
    return _SIMPLE[annotation]


def record_of(cls: type, dialect: Dialect = Dialect.API) -> Record:
    """Return the shape of a dataclass or a `TypedDict`."""
    return _record_of(cls, dialect)


@cache
def _record_of(cls: type, dialect: Dialect) -> Record:
    answer, members = is_typeddict(cls), {}
    defaults = {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in (fields(cls) if is_dataclass(cls) else ())
    }
    for name, annotation in get_type_hints(cls, include_extras=True).items():
        if not (answer or name in defaults):
            continue
        parts = _parts_of(annotation)
        key = next((part for part in parts if isinstance(part, Key)), Key())
        required = get_origin(annotation) is not NotRequired if answer else defaults[name] is MISSING
        if (called := getattr(key, dialect)) != "":
            shape, nullable = shape_of(annotation, dialect), answer and NoneType in parts
            members[called or name] = Member(name, shape, required, key.label, nullable, defaults.get(name))
    return Record(cls, members, cls.__name__.removesuffix("Json") if answer else "")


def read_json(cls: type[T], data: object, name: str, context: Context = API) -> T:
    """Return the dataclass that the data describes. Raises `Refused` with every problem."""
    value: T = record_of(cls, context.dialect).read(name, data, context)
    return value


def write_json(value: object, context: Context) -> dict[str, object]:
    """Return a dataclass as plain data, without the fields that are at their defaults."""
    return record_of(type(value), context.dialect).write(value, context)


def _annotated(inner: object, notes: Sequence[object], dialect: Dialect) -> Shape:
    own = [number_in(note) if isinstance(note, range) else note for note in notes]
    shapes = [note for note in own if isinstance(note, Shape) and not isinstance(note, About)]
    shape = shapes[-1] if shapes else shape_of(inner, dialect)
    for note in notes:
        if isinstance(note, str | About):
            shape = replace(About({"description": note}) if isinstance(note, str) else note, inner=shape)
    return shape


def _parts_of(annotation: object) -> list[object]:
    """Return what a field's annotation is made of, without looking into lists or records."""
    if get_origin(annotation) in (Annotated, Union, UnionType, NotRequired):
        return [part for argument in get_args(annotation) for part in _parts_of(argument)]
    return [annotation]
