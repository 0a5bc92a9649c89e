"""Names from other apps, which allow namesakes in one game, and players without a name."""

from collections import Counter
from collections.abc import Sequence

from ...games.names import name_key
from ...rules.events import MAX_NAME
from ..importing.locations import Location
from ..importing.reading import Reading


def seat_names(written: Sequence[str], at: Location, reading: Reading) -> list[str]:
    """Return a different name for each seat."""
    names, seen = [], Counter[str]()
    for text in written:
        name = reading.shortened(text, MAX_NAME, at)
        nameless = not name_key(name)
        name = "?" if nameless else name
        seen[name_key(name)] += 1
        names.append(
            name if seen[name_key(name)] == 1 else f"{name[: MAX_NAME - 5]} ({seen[name_key(name)]})"
        )
        if nameless and reading.choices.name_for(names[-1]) == names[-1]:
            reading.note("player_nameless", at, name=names[-1])
    return names
