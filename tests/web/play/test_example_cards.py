"""The cards that a phase is drawn with."""

import pytest

from scorekeeper.rules.melds import check_meld
from scorekeeper.rules.options import read_rules
from scorekeeper.rules.phases import GroupKind, phase_list
from scorekeeper.web.cards import example_cards

RULES = read_rules({"decks": 2})
OTHERS = " ".join(f"{kind}3+{kind}4" for kind in GroupKind) + " run12 colorrun11 set2+set2+set2+set2+set2"


@pytest.mark.parametrize("phase", [*RULES.phases, *phase_list(OTHERS)], ids=str)
def test_the_referee_would_accept_the_example(phase):
    assert check_meld(phase, example_cards(phase), RULES).legal
