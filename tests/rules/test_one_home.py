"""What a variant does differently is decided in a few files, and everything else asks those."""

import re

import pytest

from tools.catalogues import ROOT

HOMES = {
    r"\.keep_points\b": {
        "scorekeeper/rules/ruleset.py",
        "scorekeeper/i18n/variants.py",
        "templates/macros/variants.html",
        "static/js/pad/rules.js",
    },
    r"\b(players_?choose|must_?lay|ranks_?by_?points)\b": {
        *(f"scorekeeper/rules/{name}.py" for name in ("variants", "ruleset", "hands", "replay", "seating")),
        "scorekeeper/history/highlights.py",
        "scorekeeper/web/play/pad.py",
        "templates/macros/variants.html",
        "static/js/pad/rules.js",
    },
    r"\bLimitedTries\b": {"scorekeeper/rules/ruleset.py", "scorekeeper/rules/variants.py"},
    r"\b(out_bonus|max_tries)\b": {"scorekeeper/rules/ruleset.py", "static/js/pad/rules.js"},
}


@pytest.mark.parametrize("flag", HOMES)
def test_only_its_homes_test_a_flag(flag):
    sources = [
        *ROOT.glob("scorekeeper/**/*.py"),
        *ROOT.glob("templates/**/*.html"),
        *ROOT.glob("static/**/*.js"),
    ]
    found = [path for path in sources if re.search(flag, path.read_text(encoding="utf-8"), re.IGNORECASE)]
    assert {path.relative_to(ROOT).as_posix() for path in found} == HOMES[flag]
