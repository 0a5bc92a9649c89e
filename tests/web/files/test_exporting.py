"""What an export takes from whoever asks for it."""

import json

import pytest

SEPARATORS = {
    ",": ["", "*", "en-US,de;q=0.9", "es-MX", "es-419", "es-US", "de-US", "ja", "zh-Hans-CN", "xx", "../de"],
    ";": [
        "de",
        "es",
        "es-AR",
        "nl",
        "NL-be",
        "pt-BR,en",
        "en-DE",
        "en-BR",
        "de-CH",
        "sr-Latn-RS",
        "en;q=0.5,da",
    ],
}


@pytest.mark.parametrize("separator", SEPARATORS)
def test_the_separator_follows_the_readers_region(member, separator):
    def separator_for(languages):
        file = member.get("/export?format=csv", headers={"Accept-Language": languages})
        return file.data.decode("utf-8-sig").removeprefix("Game")[0]

    wanted = SEPARATORS[separator]
    assert {languages: separator_for(languages) for languages in wanted} == dict.fromkeys(wanted, separator)


def test_bg_stats_is_told_whose_phone_exports_and_otherwise_of_nobody(api, member):
    def me(game):
        file = json.loads(member.get(f"/games/{game['id']}/export?format=bgsplay").data)
        return [
            player["name"] for player in file["players"] if player["id"] == file["userInfo"].get("meRefId")
        ]

    first, second, without = api.start("Ann", "Ben", "Cy"), api.start("Cy", "Dee"), api.start("Ann", "Ben")
    assert me(first) == []
    member.post(f"/games/{first['id']}/my-seat", {"seat": "2"})
    assert (me(first), me(second), me(without)) == (["Cy"], ["Cy"], [])


def test_a_download_names_its_file_for_scripts(member):
    headers = member.get("/export?format=csv").headers
    assert headers["Content-Disposition"] == f"attachment; filename={headers['X-File-Name']}"


def test_restoring_a_backup_offers_no_past_game(member):
    assert "Add a past game" in member.get("/import").text
    assert "Add a past game" not in member.get("/import?restore=1").text
