"""What releases promise."""

import pytest

from scorekeeper.rules.editions import EDITIONS
from scorekeeper.rules.ruleset import rules_key


@pytest.mark.parametrize(
    ("edition", "key"),
    [
        ("classic", "5b0c0e2eb4d1"),
        ("masters", "39090b08ec88"),
        ("master_de", "897bb150a90b"),
        ("flip", "18a91ec88f8b"),
        ("ravensburger", "7c2d970a0e17"),
    ],
)
def test_an_edition_keeps_its_rules_key(edition, key):
    """Stored games are grouped by it, so another key would split every family's records in two."""
    assert rules_key(EDITIONS[edition]) == key
