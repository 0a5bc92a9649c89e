"""Evenings of bad Wi-Fi: up to four phones of up to two tabs, used at random against the real server."""

import os
import shutil
from random import Random

import pytest

from tests.pad.phones import Phone, Tab
from tests.pad.promises import Promises, asks
from tests.pad.scripts import PAD, running

EVENINGS = int(os.environ.get("PAD_EVENINGS", 12))
STEPS = 300
ANSWERS = {
    "conflict": ["keepTheirs", "useMine", "another"],
    "confirming": ["confirm", "confirm", "cancel"],
    "undone": ["useNow", "enterFirst", "discard"],
}


class Evening:
    def __init__(self, api, call, seed):
        self.api, self.rng, self.game = api, Random(seed), api.start()
        self.undoes, self.promises, self.played = seed % 2, Promises(api.app, self.game), {}
        links = [api.link, *[api.game_link(self.game, "guest")] * (seed % 4)]
        self.phones = [Phone(api.app, link, f"{seed}-{n}") for n, link in enumerate(links)]
        for seat, phone in enumerate(self.phones):
            phone.tabs += [Tab(phone, call, self.promises, self.game) for _ in range(self.rng.choice([1, 2]))]
            phone.seat = seat if seat and self.rng.random() < 0.5 else None

    def totals(self, name):
        """A hand's totals, rarely twice the same. 13 is doubted by the pad, and two of 230 by the server."""
        rng = Random(f"{self.phones[0].name} {name}")
        totals = [rng.choice([5, 10, 15, 25, *range(55, 125, 5)]) for _ in range(3)]
        totals[:2] = rng.choice([totals[:2]] * 4 + [[13, totals[1]], [230, 230], [230, 230]])
        totals.insert(rng.randrange(4), 0)
        return totals

    def tap(self, tab, eager=False):
        """The next tap of someone who mostly enters what was played. `eager` only wants to be done."""
        rng = self.rng
        if len(tab.phone.tabs) > 1:
            # As when a tab comes to the front.
            tab.dispatch()
        screen, seat = tab.screen, tab.phone.seat
        panel, banner, dialog = screen["panel"], screen["banner"], screen.get("dialog")
        action = banner.get("action")
        if screen["settling"] and rng.random() < 0.8:
            return tab.dispatch(*tab.timers[-1:])
        if dialog:
            offered = [answer for answer in ANSWERS[dialog["name"]] if dialog.get(answer, True)]
            offered = [answer for answer in offered if answer != "another" or dialog["mayBeAnother"]]
            return tab.tap(rng.choice(offered), hand=dialog["hand"])
        chance = {"force": 0.9, "look": 1 if eager else 0.3, "change": 0.5 if eager else 0.1}
        if action and rng.random() < chance.get(action, 0.5):
            return tab.tap(action, hand=banner["hand"])
        waiting = [hand["id"] for hand in tab.hands if hand["state"] == "waiting"]
        if waiting and not eager and rng.random() < (0.3 if action == "look" else 0.02):
            # From the score sheet.
            return tab.tap("change", hand=rng.choice(waiting))
        if panel.get("name") == "dispute":
            return tab.tap(rng.choice(["takeTheirs", "keepMine"]))
        if panel.get("name") == "asking":
            return tab.tap(rng.choice(["agree", "agree", "dismiss"]))
        if panel.get("name") == "seat":
            return tab.tap("sit", "" if seat is None else screen["rows"][seat]["id"])
        if panel.get("mayGoOn") and not eager and rng.random() < (0.2 if tab.phone.online else 1):
            return tab.tap("nextHand")
        alike = Random(screen["hand"].split("-")[-1] + tab.phone.name).random() < 0.7
        totals = self.totals(screen["heading"][0] if alike else f"{tab.phone.name} {screen['heading']}")
        rows = [row for row in screen["rows"] if seat in (None, row["seat"]) or eager]
        todo = [row for row in rows if not row["complete"]] or rng.sample(
            rows, len(rows) and rng.random() < 0.15
        )
        if not todo:
            return tab.tap("save" if eager or rng.random() < 0.98 else "clear")
        row = todo[0]["seat"]
        total = rng.choice(range(55, 125, 5)) if todo[0]["complete"] else totals[row]
        if not total:
            return tab.tap("out", seat=row)
        return tab.total(total) if panel.get("row", {}).get("seat") == row else tab.tap("pick", seat=row)

    def weights(self):
        return [30, 40, 10, 12, 6, 2, 2, 1.5 * self.undoes, 1.5]

    def step(self):
        rng, phone = self.rng, self.rng.choice(self.phones)
        tab, strays = rng.choice(phone.tabs), self.promises.strays
        [act] = rng.choices(
            ["tap", "network", "poll", "timer", "wifi", "reload", "stray", "undo", "correct"],
            self.weights(),
        )
        if act == "tap":
            for _ in range(rng.randint(1, 9)):
                self.tap(tab)
        elif act == "network":
            if tab.requests:
                tab.send(rng.choice(["answered"] * 5 + ["lost", "unheard", "late"]))
            if tab.answers and rng.random() < 0.8:
                tab.hear(rng.randrange(len(tab.answers)))
        elif act == "poll":
            tab.poll()
        elif act == "timer":
            while tab.timers:
                tab.dispatch(tab.timers.pop(0))
        elif act == "wifi":
            phone.online = not phone.online or rng.random() < 0.2
        elif act == "reload":
            tab.open(*rng.choice([(tab.path, True), (tab.table, False)]))
        elif act == "stray" and strays:
            sender, request = strays.pop(rng.randrange(len(strays)))
            sender.post(request)
        elif act in ("undo", "correct") and (saved := self.promises.hands):
            self.undo(saved) if act == "undo" else tab.open(f"{tab.table}/hands/{rng.choice(saved)}")

    def undo(self, saved):
        number = self.rng.choice([len(saved), len(saved), self.rng.randint(1, len(saved))])
        assert self.api.delete(self.api.game(self.game), number).status_code == 200
        self.promises.undone += 1
        self.promises.look_at_server()

    def settle(self):
        for phone in self.phones:
            phone.online = True
            # So that a correction left on its own screen is taken up.
            if all(tab.path != tab.table for tab in phone.tabs):
                phone.tabs.append(Tab(phone, phone.tabs[0].call, self.promises, self.game))
        tabs = [tab for phone in self.phones for tab in phone.tabs]
        for _ in range(3):
            for tab in tabs:
                tab.settle()
        return tabs

    def play(self):
        for _ in range(STEPS):
            self.step()
        for tab in self.settle():
            tab.open(tab.path, reloaded=True)
        tabs = self.settle()
        self.promises.check(self.phones)
        # Every question has an answer that gets the hand off the phone.
        for _ in range(400):
            if not (asking := list(filter(asks, tabs))):
                break
            self.tap(asking[0], eager=True)
            asking[0].settle()
        assert not asking, asking[0].screen
        self.settle()
        self.promises.check(self.phones)
        return self.promises


class NobodySaves(Evening):
    """Three seated phones, limited on odd seeds. Each enters its own player's score and taps Next hand."""

    HANDS = 3

    def __init__(self, api, member, call, seed):
        self.api, self.rng, self.game = api, Random(seed), api.start("Ann", "Ben", "Cy")
        member.post(f"/games/{self.game['id']}/invite/limit", {"own_cards_only": seed % 2})
        self.promises, link = Promises(api.app, self.game), api.game_link(self.game, "guest")
        self.played = [self.rng.sample([0, 15, 55 + 5 * number], 3) for number in range(self.HANDS)]
        self.phones = [Phone(api.app, link, f"nobody-{seed}-{seat}") for seat in range(3)]
        for seat, phone in enumerate(self.phones):
            phone.seat, phone.online = seat, False
            phone.tabs.append(tab := Tab(phone, call, self.promises, self.game))
            tab.sit(seat)

    def weights(self):
        return [6, 40, 10, 12, 6, 2, 2, 0, 0]

    def tap(self, tab):
        screen, seat = tab.screen, tab.phone.seat
        number = int(screen["heading"][0].split()[1])
        if screen["settling"] or number > self.HANDS:
            return
        total = self.played[number - 1][seat]
        if screen["panel"]["name"] == "entered":
            # Whoever is offered Save instead loses the Wi-Fi first.
            tab.tap("nextHand") if screen["panel"]["mayGoOn"] else tab.go_offline()
        elif not total:
            tab.tap("out", seat=seat)
        else:
            tab.total(total) if screen["panel"]["name"] == "total" else tab.tap("count", seat=seat)

    def play(self):
        for _ in range(STEPS // 3):
            self.step()
        for [tab] in (phone.tabs for phone in self.phones):
            tab.go_offline()
            tab.settle()
            for _ in range(3 * self.HANDS):
                self.tap(tab)
        self.settle()
        return self.settle()


@pytest.mark.parametrize("seed", range(EVENINGS // 3))
def test_where_nobody_saves_the_parts_are_joined_in_order_and_once(api, member, call, seed):
    evening = NobodySaves(api, member, call, seed)
    tabs = evening.play()
    saved = [
        [result["points"] for result in hand["results"].values()] for hand in api.game(evening.game)["hands"]
    ]
    assert saved == evening.played
    for tab in tabs:
        assert (tab.screen["heading"][0], tab.screen["banner"]["text"], len(tab.hands)) == ("Hand 4", "", 1)


@pytest.mark.parametrize("first", range(0, EVENINGS, 12))
def test_every_saved_hand_is_stored_once_and_in_order_or_stands_as_a_question(api, call, first):
    evenings = [Evening(api, call, seed).play() for seed in range(first, first + 12)]
    # Evenings on which nothing happens would prove nothing.
    assert sum(len(evening.stored()[0]) for evening in evenings) > 40
    seen = {name for evening in evenings for name in evening.seen}
    assert seen >= {
        "conflict",
        "undone",
        "dispute",
        "entered",
        "force",
        "look",
        "change",
        "asking",
        "resumed",
    }


@pytest.mark.parametrize(
    ("module", "sound", "faulty", "found", "first"),
    [
        # Opening a waiting hand dropped the earlier ones that were not marked as waiting.
        (
            "taps",
            'hand.state === "partial") question(state, hand, [], seat)',
            'hand.state === "partial") (question(state, hand, [], seat),'
            ' (state.hands = state.hands.filter((other) => other.state !== "questioned")))',
            "Lost|shown as another hand",
            12,
        ),
        (
            "outbox",
            "else if (hand === shownHand(state)) question",
            "else if (hand) question",
            "The pad jumped",
            1,
        ),
        (
            "outbox",
            "after: state.follows, revision: state.game.revision",
            "after: state.follows",
            "unseen|another",
            1,
        ),
    ],
    ids=["a questioned hand is dropped", "the pad jumps to a question", "requests name no revision"],
)
def test_a_planted_fault_is_found(api, tmp_path, module, sound, faulty, found, first):
    """The `first` evening is one that is known to show it, which spares the search."""
    folder = shutil.copytree(PAD, tmp_path / "pad")
    (folder / "package.json").write_text('{"type": "module"}')
    source = (folder / f"{module}.js").read_text("utf-8")
    assert source.count(sound) == 1
    (folder / f"{module}.js").write_text(source.replace(sound, faulty), "utf-8")
    with running(folder) as call, pytest.raises(AssertionError, match=found):
        for seed in range(first, first + 24):
            Evening(api, call, seed).play()
