import html
import re
from datetime import timedelta
from xml.etree import ElementTree

from scorekeeper.models import Game, db
from tests.support.clients import words


def cards(page):
    found = re.findall(r'<img class="picture" src="([^"]+)" alt="([^"]+)"', page.text)
    return {html.unescape(url): html.unescape(text) for url, text in found}


def test_the_cards_of_a_year(app, member, told):
    with app.app_context():
        for name, place in [("comeback", "Cabin"), ("tiebreak", "cabin"), ("shared", "Home")]:
            game = db.session.get(Game, told[name])
            game.place, game.ended_at = place, game.started_at + timedelta(minutes=40)
        db.session.commit()
    family, winners, moments, ann, *others = cards(member.get("/history/review?year=2023")).values()
    assert family == (
        "Our year at the table. 3 games. 11 hands. 2 hours at the table."
        " 3 games in December (Our busiest month). 2 Cabin (Games at our favourite place)."
    )
    assert winners == (
        "Who won most. 2 Ann (Won 2 of 3 games). 1 Ben (Won 1 of 2 games). 1 Cy (Won 1 of 2 games)."
    )
    assert "100 Worst hand (Ann · Dec 10, 2023)" in moments
    assert ann.startswith("Ann. 3 games. 2 wins. 9 phases completed. 7 times gone out.")
    assert [card.split(".")[0] for card in others] == ["Ben", "Cy"]


def test_each_card_is_a_drawing_of_what_its_words_say(member, told):
    page = member.get("/history/review")
    assert "2024 in review" in words(page)
    for url, text in cards(page).items():
        drawn = " ".join(ElementTree.fromstring(member.get(url).text).itertext()).split()
        assert set(re.findall(r"\d+", text)) <= {word.strip(",") for word in drawn}
    assert member.get("/history/review/card.svg?card=999").status_code == 404


def test_nobodys_card_says_that_they_won_nothing(api, member):
    assert "Finish one game" in words(member.get("/history/review"))
    api.play(api.start("Dad", "Lily", phases=[1]), (0, 60))
    assert list(cards(member.get("/history/review")).values())[-1].startswith("Lily. 1 game. 60 Lowest total")
    assert "No game was finished in 1999" in words(member.get("/history/review?year=1999"))


def test_phases_laid_in_any_order_count_as_completed(api, member):
    game = api.start("Ann", "Ben", phases=[1, 2], progress="any_order")
    api.play(game, ({"out": True, "phase": 2}, 60), ({"out": True, "phase": 1}, 60))
    assert "2 phases completed" in str(cards(member.get("/history/review")))
