"""What a table of problem messages is made of."""

from collections.abc import Callable, Mapping
from typing import Any

Params = Mapping[str, Any]
#: Text marked with `N_`, filled in from the problem's parameters; or a function of those.
Messages = Mapping[str, str | Callable[[Params], str]]


def N_(text: str) -> str:
    """Marks text for the catalogues. It is translated when used."""
    return text
