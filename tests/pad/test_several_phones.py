"""Phones with a seat each: parts that are missing or doubted, and whose word on who went out stands."""

import pytest

from tests.pad.phones import Phone, Tab
from tests.pad.promises import Promises
from tests.support.clients import codes


class Table:
    """Ann's, Ben's and Cy's phones, each on its own screen."""

    def __init__(self, api, member, call, *, limited=False, **rules):
        self.api, self.game = api, api.start("Ann", "Ben", "Cy", **rules)
        self.path = f"/games/{self.game['id']}"
        member.post(f"{self.path}/invite/limit", {"own_cards_only": int(limited)})
        self.call, self.promises = call, Promises(api.app, self.game)
        self.tabs = [self.open(api.game_link(self.game, "guest"), seat) for seat in range(3)]
        self.settle()

    def open(self, link, seat=None):
        phone = Phone(self.api.app, link, f"{self.game['id']}-{seat}")
        phone.seat = seat
        phone.tabs.append(tab := Tab(phone, self.call, self.promises, self.game))
        if seat is not None:
            tab.sit(seat)
        return tab

    def play_offline(self, *hands):
        for tab in self.tabs:
            tab.go_offline()
            for totals in hands:
                enter(tab, totals[tab.phone.seat])
                tab.tap("nextHand")

    def settle(self, *tabs):
        for tab in (tabs or self.tabs) * 4:
            tab.phone.online = True
            tab.settle()

    def saved(self):
        hands = self.api.game(self.game)["hands"]
        return [tuple(result["points"] for result in hand["results"].values()) for hand in hands]


def enter(tab, total):
    tab.tap("count" if total else "out", seat=tab.phone.seat)
    if total:
        tab.total(total)


def prompt(tab):
    return tab.screen["banner"]["text"], tab.screen["banner"].get("action")


def outs(tab):
    return [row["name"] for row in tab.screen["rows"] if row["out"]]


@pytest.fixture
def table(api, member, call):
    return Table(api, member, call)


@pytest.fixture
def limited(api, member, call):
    return Table(api, member, call, limited=True)


def test_a_missing_part_is_named_and_can_be_entered_on_another_phone(table):
    ann, ben, cy = table.tabs
    table.play_offline((0, 15, 60), (5, 0, 70))
    table.settle(ann, ben)
    waits = "Hand {} waits for Cy. Open the game on their phone, or enter it here."
    assert prompt(ann) == prompt(ben) == (waits.format(1), "enterMissing")
    ann.press()
    assert (ann.screen["heading"][0], ann.screen["panel"]["prompt"]) == ("Hand 1", "Points for Cy")
    ann.total(60)
    ann.tap("save")
    table.settle(ann, ben)
    assert (table.saved(), prompt(ben)[0]) == ([(0, 15, 60)], waits.format(2))
    table.settle()
    assert table.saved() == [(0, 15, 60), (5, 0, 70)]
    assert prompt(cy) == ("", None)


def test_a_phone_that_kept_its_wifi_can_go_on_with_those_that_lost_it(table):
    ann, *others = table.tabs
    for total in (0, 5):
        enter(ann, total)
        table.settle(ann)
        assert ann.screen["panel"]["mayGoOn"]
        ann.tap("nextHand")
    table.tabs = others
    table.play_offline((0, 15, 60), (5, 0, 70))
    table.settle(ann, *others)
    assert table.saved() == [(0, 15, 60), (5, 0, 70)]


def test_next_hand_questions_an_impossible_total_and_so_does_the_joined_hand(api, member, call):
    table = Table(api, member, call, phases=[6, 7])
    ann, ben, _ = table.tabs
    table.play_offline((0, 20, 60))
    reason = "Ben: On Phase 6 only one card can be left, so 20 points is not possible."
    assert (ben.screen["heading"][0], prompt(ben)) == ("Hand 1", (reason, "nextAnyway"))
    ben.press()
    table.settle()
    assert table.saved() == []
    assert prompt(ann) == prompt(ben) == (f"There is a question about hand 1. {reason}", "look")
    ann.press()
    assert (ann.screen["panel"]["prompt"], prompt(ann)[1]) == ("Points for Ben", "force")
    ann.press()
    table.settle()
    assert (table.saved(), prompt(ben)) == ([(0, 20, 60)], ("", None))


def test_a_doubt_about_the_parts_goes_when_a_limited_phone_mends_its_own(limited):
    ann, ben, _ = limited.tabs
    limited.play_offline((0, 230, 230))
    limited.settle()
    assert prompt(ann)[0].endswith("at once. Show this to whoever keeps score.")
    ben.press()
    ben.total(60)
    ben.tap("nextHand")
    limited.settle()
    assert (limited.saved(), prompt(ann)) == ([(0, 60, 230)], ("", None))


def test_two_who_went_out_are_asked_about_and_the_other_is_asked_for_a_score(table):
    ann, ben, _ = table.tabs
    table.play_offline((0, 0, 60))
    table.settle()
    assert prompt(ben) == ("There is a question about hand 1.", "look")
    ben.press()
    ben.tap("keepMine")
    ben.tap("nextHand")
    table.settle()
    assert prompt(ann) == ("Hand 1 waits for your score.", "enterMissing")
    ann.press()
    ann.total(10)
    ann.tap("save")
    table.settle()
    assert table.saved() == [(10, 0, 60)]


def test_parts_that_end_the_game_are_joined(api, member, call):
    table = Table(api, member, call, phases=[1], limited=True)
    table.play_offline((0, 15, 60))
    table.settle()
    assert api.game(table.game)["winners"] == ["Ann"]
    assert [prompt(tab) for tab in table.tabs] == [("", None)] * 3


def test_the_scorekeepers_keys_open_for_whoever_is_to_come(api, table):
    keeper = table.open(api.link)
    enter(table.tabs[0], 0)
    table.settle(table.tabs[0], keeper)
    assert keeper.screen["panel"]["prompt"] == "Points for Ben"


@pytest.mark.parametrize(
    "tap", [("out", None, 1), ("laidWith", 5, 0), ("digit", "5", 0), ("clear",), ("nobody",)]
)
def test_taking_another_phones_out_away_asks_first(api, table, tap):
    keeper = table.open(api.link)
    enter(table.tabs[0], 0)
    table.settle(table.tabs[0], keeper)
    for answer, out in (("dismiss", True), ("agree", False)):
        keeper.tap(*tap)
        assert (keeper.screen["panel"]["text"], outs(keeper)) == (
            "Another phone says that Ann went out.",
            ["Ann"],
        )
        keeper.tap(answer)
        table.settle(keeper, table.tabs[0])
        assert ("Ann" in outs(keeper)) is out


@pytest.mark.parametrize("unaware", [False, True])
def test_a_limited_phone_cannot_take_another_phones_out_away(limited, unaware):
    ann, ben, _ = limited.tabs
    enter(ann, 0)
    limited.settle(ann)
    if unaware:
        enter(ben, 0)
    limited.settle(ben)
    ben.tap("keepMine") if unaware else enter(ben, 0)
    assert ben.screen["panel"]["text"].endswith("If not, tell whoever keeps score.")
    ben.tap("agree")
    limited.settle()
    assert outs(ann) == ["Ann"]
    refused = ben.phone.browser.send(f"{limited.path}/draft", {"after": 0, "results": {"1": {"out": True}}})
    assert codes(refused) == ["two_out"]
