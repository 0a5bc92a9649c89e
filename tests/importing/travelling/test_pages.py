"""Taking along and sending home, as the pages offer them."""

import json
import re
from io import BytesIO

import pytest

from scorekeeper.games.listing import delete_game
from scorekeeper.settings import Settings, StartupError
from scorekeeper.web.files import travelling
from tests.importing.files import refusal, sample
from tests.importing.travelling.places import Place, link_home
from tests.support.clients import Visitor, column, words
from tests.support.world import Page


def form_to(page, path):
    return next(form for form in Page(page).forms if form.action.partition("?")[0] == path)


def note_sent(phone, page=None):
    return phone.post("/send-home/sent", form_to(page or phone.get("/send-home"), "/send-home/sent").data)


def test_the_phone_counts_what_only_it_has_and_claims_no_more_than_it_knows(home, pocket, taken):
    phone = pocket.member()
    assert "Send home" not in words(phone.get("/"))
    pocket.rename("Ann", "Annie")
    assert "Send home" not in words(phone.get("/"))
    game = pocket.play(pocket.only_game(), (0, 5, 5))
    pocket.receive(sample("per-hand.csv"))
    assert "2 games exist only on this phone" in words(phone.get("/"))
    assert "2 games were sent home This phone cannot tell" in words(note_sent(phone))
    pocket.play(game, (0, 5, 5))
    assert "1 game exists only on this phone" in words(phone.get("/"))
    # The first sending may have been lost.
    assert len(phone.get("/send-home/file").json["games"]) == 2
    assert "1 game exists only on this phone" in words(phone.post("/send-home/arrived"))
    note_sent(phone)
    assert "Send " not in words(phone.post("/send-home/arrived"))
    assert "No game exists only on this phone" in words(phone.get("/send-home"))
    assert "only on this phone" not in words(home.member().get("/"))


def test_nothing_on_the_sending_page_can_say_that_games_have_arrived(pocket, taken):
    pocket.start()
    assert "/send-home/arrived" not in pocket.member().get("/send-home").text


def test_any_game_can_be_sent_again(home, pocket, taken):
    phone = pocket.member()
    pocket.play(taken[1], (0, 20, 20))
    note_sent(phone)
    phone.post("/send-home/arrived")
    assert link_home(phone)
    assert "Save 1 game as a file" in words(phone.get("/send-home"))
    pocket.start()
    assert "Send all 2 games" in words(phone.get("/send-home"))
    assert "/send-home/file?all=1" in phone.get("/send-home?all=1").text
    home.receive(phone.get("/send-home/file?all=1").data)
    assert home.totals() == [0, 150]


def preview_of(member, file):
    page = member.post("/import", {"file": (BytesIO(file), "games.json")})
    return page, form_to(page, "/import/preview").data


def test_the_preview_names_a_game_that_was_deleted_on_the_phone_and_keeps_it(home, pocket, taken):
    pocket.act(taken[1], delete_game)
    page, data = preview_of(member := home.member(), pocket.export())
    assert "The file has 1 game in its bin" in words(page) and "Ben 5, Ann 10, Cy 130" in words(page)
    (key,) = [key for key in data if key.startswith("bin.")]
    assert 'value="keep" checked' in page.text and "Nothing new" in words(page)
    done = words(member.post("/import/preview", data | {key: "bin", "do": "import"}))
    assert "1 game moved to the bin" in done and "updated" not in done and "added" not in done


def test_two_copies_are_labelled_without_a_guess_at_where_the_file_came_from(home, pocket, taken):
    home.play(taken[0], (0, 5, 5))
    pocket.play(taken[1], (0, 20, 20))
    assert "On this server In the file" in words(preview_of(home.member(), pocket.export())[0])
    assert "On this phone In the file" in words(preview_of(pocket.member(), home.export())[0])


def test_two_copies_show_that_one_was_abandoned(home, pocket, taken):
    home.play(taken[0], (0, 5, 5))
    pocket.call("POST", f"/games/{taken[1]['id']}/changes", {"kind": "abandon"})
    assert "Unfinished ✓ – Abandoned – ✓" in words(preview_of(home.member(), pocket.export())[0])


def test_the_preview_offers_to_learn_who_is_who_from_a_file_of_duplicates(home, pocket):
    for place in (home, pocket):
        place.receive(sample("per-hand.csv"))
    page, data = preview_of(member := home.member(), pocket.export())
    assert 'value="import"' in page.text
    member.post("/import/preview", data | {"do": "import"})
    assert "Nothing new" in words(preview_of(member, pocket.export())[0])


def test_a_hand_saved_after_the_link_was_made_does_not_count_as_sent(pocket):
    game, phone = pocket.start(), pocket.member()
    page = phone.get("/send-home")
    pocket.play(game, (0, 5, 5, 5))
    assert "1 game is not backed up" in words(note_sent(phone, page))


def test_a_phone_without_a_home_backs_up_and_never_hears_of_a_server(pocket):
    game, phone = pocket.start(), pocket.member()
    for path in "/", "/family", "/back-up", "/pass-on", "/export", "/import", f"/games/{game['id']}":
        assert not re.search(r"(?i)server|(send|sent|at) home", words(phone.get(path))), path
    before = form_to(phone.get("/"), "/back-up").data
    pocket.play(game, (0, 5, 5, 5))
    assert "1 game is not backed up" in words(phone.post("/back-up", before))
    assert len(phone.get("/back-up/file").json["games"]) == 1
    assert "not backed up" not in words(phone.post("/back-up", form_to(phone.get("/"), "/back-up").data))
    # A backup is not at home.
    phone.post("/send-home", {"address": "192.168.1.20:8010"})
    assert "1 game exists only on this phone" in words(phone.get("/"))


def test_restored_games_are_backed_up_and_still_to_be_sent_home(home, pocket):
    home.start()
    pocket.receive(home.member().get("/back-up/file").data)
    phone = pocket.member()
    assert "not backed up" not in words(phone.get("/"))
    phone.post("/send-home", {"address": "192.168.1.20:8010"})
    assert "1 game exists only on this phone" in words(phone.get("/"))


def test_one_game_goes_to_another_phone(home, pocket):
    game = pocket.play(pocket.start(), (0, 5, 5, 5))
    pocket.start()
    home.receive(pocket.member().get(f"/games/{game['id']}/send").data)
    assert column(home.only_game(), "total") == [0, 5, 5, 5]


def test_the_link_leads_to_the_usual_preview_of_only_what_is_new(home, pocket, taken):
    home.start("Dee", "Eve")
    pocket.receive(home.export())
    pocket.play(taken[1], (0, 20, 20))
    address, fragment = link_home(pocket.member()).split("#")
    assert address.startswith("http://") and address.endswith("/receive")
    member = home.member()
    data = form_to(member.get("/receive"), "/import/preview").data | {"carried": fragment}
    preview = words(member.post("/import/preview", data))
    assert "Updates the game here" in preview and "Import 1 game" in preview and "Dee" not in preview
    assert column(home.game(taken[0]), "total") == [10, 5, 130]
    assert "1 game updated" in words(member.post("/import/preview", data | {"do": "import"}))
    assert column(home.game(taken[0]), "total") == [10, 25, 150]
    assert "did not arrive whole" in words(member.post("/import/preview", data | {"carried": fragment[:-40]}))


def test_a_stranger_is_told_to_join_and_two_families_are_asked_about(home):
    assert "not in your family yet" in words(Visitor(home.app).get("/receive"))
    member = home.member()
    member.get(Place(home.app, "Smiths").link)
    assert "Which family are these games for? Smiths Testers" in words(member.get("/receive"))


def test_too_long_a_link_falls_back_to_the_file(pocket, taken, monkeypatch):
    pocket.start()
    monkeypatch.setattr(travelling, "MAX_LINK", 100)
    assert link_home(pocket.member()) is None
    assert "too many games for a link" in words(pocket.member().get("/send-home"))


def test_the_address_is_asked_for_once_and_keeps_no_key(pocket):
    pocket.start()
    phone = pocket.member()
    assert link_home(phone) is None
    for typed in ("javascript:alert(1)", "ftp://home", "http://a@b", "two words"):
        refused = phone.post("/send-home", {"address": typed})
        assert refused.status_code == 422 and "is not an address" in words(refused)
    phone.post("/send-home", {"address": " 192.168.1.20:8010/join/Secret "})
    assert link_home(phone).startswith("http://192.168.1.20:8010/receive#")


def test_the_address_comes_with_what_is_taken_along(home, pocket):
    file = home.member().get("/take-along/file", base_url="http://localhost").json
    file["home_url"] = "https://scores.example"
    phone = pocket.member()
    pocket.start()
    preview = phone.post("/import", {"file": (BytesIO(json.dumps(file).encode()), "along.json")})
    assert "Games will be sent home to https://scores.example." in words(preview)
    imported = pocket.receive(file)
    assert link_home(phone).startswith("https://scores.example/receive#")
    assert (pocket.receive(file)["id"], home.receive(file)["id"]) == (None, None)
    pocket.undo(imported)
    assert link_home(phone) is None
    assert refusal(pocket, file | {"home_url": "javascript:alert(1)"})[0] == "not_an_address"


def test_take_along_names_the_public_address_and_shows_the_pocket_edition(make_app):
    app = make_app(public_url="https://scores.example", pocket_url="https://lees.example/pocket/")
    member = Place(app).member()
    assert member.get("/take-along/file").json["home_url"] == "https://scores.example"
    page = member.get("/take-along").text
    assert 'class="qr"' in page and 'href="https://lees.example/pocket/"' in page
    with pytest.raises(StartupError, match="POCKET_URL"):
        Settings.from_environment({"SCOREKEEPER_POCKET_URL": "http://lees.example"})


@pytest.mark.parametrize(("encoding", "name"), [("utf-16-le", "李"), ("cp1250", "Łucja"), ("utf-8", "Zoë")])
def test_a_text_file_that_may_be_misread_offers_the_encodings(member, encoding, name):
    data = f"Hand,{name},Ben\n1,0,15\n".encode(encoding)
    page = member.post("/import", {"file": (BytesIO(data), "old.csv")})
    assert 'name="encoding"' in page.text
    chosen = member.post("/import/preview", form_to(page, "/import/preview").data | {"encoding": encoding})
    assert f'placeholder="{name}"' in chosen.text


def test_a_refused_text_file_offers_the_encodings(member):
    data = "Hand,Ann,Ben\n1,0,15\n".encode("utf-16-le")
    page = member.post("/import", {"file": (BytesIO(data), "old.csv"), "encoding": "utf-16-be"})
    assert page.status_code == 422 and 'name="encoding"' in page.text
