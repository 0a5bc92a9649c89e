from enum import IntEnum


class Role(IntEnum):
    """Each may do all that the ones before it may."""

    STRANGER = 0
    #: Sees one game.
    VIEWER = 1
    #: Scores one game.
    GUEST = 2
    #: Everything of the family's.
    MEMBER = 3
