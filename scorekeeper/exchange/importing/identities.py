"""Recognises a file's players by their identities, whatever either side has called them since."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count

from ...games.names import name_key
from ...models import Player
from ...rules.events import MAX_NAME


def match_by_identity(players: Sequence[Player], given: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Return the names to import people under, by their names in the file, where identities settle that.

    Someone unknown whose namesake here is another of the file's players gets a number after the name.
    """
    owners = {identity: player for player in players for identity in player.identities}
    names = {}
    for written, identities in given.items():
        # Several, if the other side has merged people whom this one keeps apart.
        if found := [owners[identity] for identity in identities if identity in owners]:
            names[written] = min(found, key=lambda player: player.name_key != name_key(written)).name
    claimed = set(map(name_key, names.values()))
    taken = {player.name_key for player in players} | set(map(name_key, given))
    for written in given:
        if written not in names and name_key(written) in claimed:
            numbered = (f"{written[: MAX_NAME - 8].strip()} ({number})" for number in count(2))
            names[written] = next(name for name in numbered if name_key(name) not in taken)
            taken.add(name_key(names[written]))
    return names


def learn_identities(
    players: Sequence[Player], given: Sequence[tuple[Player, Sequence[str]]], added: Collection[Player]
) -> list[str]:
    """Give players those of their identities in a file that nobody has yet, and return these.

    The players just `added` take them in place of their own.
    """
    owned = {identity for player in players for identity in player.identities}
    learnt, without_own = list[str](), set(added)
    for player, identities in given:
        if new := tuple(identity for identity in dict.fromkeys(identities) if identity not in owned):
            player.identities = new if player in without_own else player.identities + new
            without_own.discard(player)
            owned.update(new)
            learnt += new
    return learnt
