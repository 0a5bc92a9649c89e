"""What the table screen costs to load. benchmarks/phone.py measures the same in a browser."""

import gzip
import html
import re
from urllib.parse import urljoin

import pytest

from scorekeeper.i18n.translate import LANGUAGES


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_table_screen_is_light_and_needs_no_other_host(api, member, language):
    game = api.play(api.start("Ann", "Ben", "Cy", "Dee", "Eve", "Flo"), (0, 15, 25, 90, 5, 70))

    def fetch(path):
        with member.get(path, headers={"Accept-Encoding": "gzip", "Accept-Language": language}) as response:
            assert response.status_code == 200
            kept = response.cache_control.max_age
            text = gzip.decompress(response.data) if response.content_encoding else response.data
            return text.decode(errors="replace"), len(response.data) + len(str(response.headers)), kept

    tags = r'(?:<link rel="(?:stylesheet|icon|manifest)"\shref|<(?:script|img)\ssrc)="([^"]+)"'
    imports = r'(?:from|import) ?"([^"]+\.js)"'
    paths, first, again = [f"/games/{game['id']}"], 0, 0
    for path in paths:
        text, size, kept = fetch(path)
        first, again = first + size, again + (0 if kept else size)
        for link in re.findall(imports if path.endswith(".js") else tags, text):
            assert "//" not in link
            if (url := urljoin(path, html.unescape(link))) not in paths:
                paths.append(url)
    assert any(path.endswith("/pad/reducer.js") for path in paths)
    assert first <= 65_000
    assert again <= 8_000
