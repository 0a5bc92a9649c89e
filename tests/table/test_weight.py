"""What the table screen costs to load. benchmarks/phone.py measures the same in a browser."""

import gzip
import html
import re

import pytest

from scorekeeper.wording.catalogues import LANGUAGES


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_table_screen_is_light_and_needs_no_other_host(api, member, language):
    game = api.play(api.start("Ann", "Ben", "Cy", "Dee", "Eve", "Flo"), (0, 15, 25, 90, 5, 70))

    def fetch(path):
        with member.get(path, headers={"Accept-Encoding": "gzip", "Accept-Language": language}) as response:
            assert response.status_code == 200
            kept = response.cache_control.max_age
            return response.data, len(response.data) + len(str(response.headers)), kept

    page, size, _ = fetch(f"/games/{game['id']}")
    tags = r'(?:<link rel="(?:stylesheet|icon|manifest)" href|<(?:script|img) src)="([^"]+)"'
    paths = [html.unescape(path) for path in re.findall(tags, gzip.decompress(page).decode())]
    assert len(paths) == 5 and all(re.match("/[^/]", path) for path in paths)
    parts = [fetch(path)[1:] for path in paths]
    assert size + sum(size for size, _ in parts) <= 35_000
    assert size + sum(size for size, kept in parts if not kept) <= 8_000
