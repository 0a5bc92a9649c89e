"""What the pad promises, checked by what its screens showed and what the server stored."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sqlalchemy import select

from scorekeeper.models import DraftEntry, Hand, LogEntry, db

#: After these the user has had their say, and what they saved before no longer binds.
EDITS = (
    "out",
    "laidWith",
    "staysWith",
    "agree",
    "laid",
    "clear",
    "restore",
    "takeTheirs",
    "useMine",
    "keepTheirs",
    "discard",
    "cancel",
)
#: With these the user moves hands to other places.
MOVES = ("another", "useNow", "enterFirst", "discard")


def plain(by_seat):
    return {seat: each.to_dict() for seat, each in by_seat.items()}


def score(result):
    return result["out"], result.get("laid"), result.get("points")


def stored_scores(results):
    return tuple(score(results[seat]) for seat in sorted(results))


@dataclass
class Save:
    hand: str
    scores: tuple
    #: Phones that save the same scores in the same place mean one hand.
    place: object
    #: The saves that waited ahead of it on its phone.
    behind: list = field(default_factory=list)
    binding: bool = True


class Promises:
    def __init__(self, app, game):
        self.app, self.game = app, game
        self.saves, self.strays, self.undone = [], [], 0
        #: The number under which each hand was first shown, while nothing has moved it.
        self.numbers, self.moved = {}, set()
        #: The hands that were left with Next hand.
        self.gone_on = set()
        self.shown, self.seen = defaultdict(set), Counter()
        self.look_at_server()

    def binding(self, hand):
        return [save for save in self.saves if save.hand == hand and save.binding]

    def drawn(self, tab, before, event):
        screen = tab.screen
        self.shown[tab.phone] |= {(row["seat"], row["out"], row.get("points")) for row in screen["rows"]}
        self.shown[tab.phone].add(screen["panel"].get("theirs"))
        self.seen.update([screen.get("dialog", {}).get("name"), screen["panel"].get("name")])
        self.seen.update([screen["banner"].get("action")])
        if screen["heading"] and not screen["table"].get("ended") and screen["heading"][0].startswith("Hand"):
            self.numbers.setdefault(screen["hand"], int(screen["heading"][0].split()[1]))
        if before and event and event["type"] == "tap":
            self.tapped(tab, before, event)
        elif before and screen["hand"] != before["hand"] and before["save"] == "Save hand":
            # Only another tab, or an answer about the very hand that was shown, may change it.
            states = {hand["id"]: hand["state"] for hand in tab.hands}
            assert len(tab.phone.tabs) > 1 or states.get(before["hand"]) != "entering", "The pad jumped"
            assert screen["settling"] or len(tab.phone.tabs) > 1, "The pad changed hand under a thumb"
        tab.earlier_hands = {hand["id"]: hand for hand in tab.hands}

    def tapped(self, tab, before, event):
        action, hands = event["action"], {hand["id"]: hand for hand in tab.hands}
        was, now = tab.earlier_hands.get(event["hand"]), hands.get(event["hand"])
        for other in hands.keys() & tab.earlier_hands.keys() - {event["hand"]}:
            assert hands[other]["entries"] == tab.earlier_hands[other]["entries"], (
                "A tap landed in another hand"
            )
        if was == now:
            return
        if now and now["state"] == "partial":
            self.gone_on.add(now["id"])
        if action in MOVES:
            self.moved.add(tab.phone)
            for save in self.saves:
                save.place = save.hand if save.hand in hands else save.place
        if action == "another":
            self.saves += [
                Save(s.hand, s.scores, object(), binding=False) for s in self.binding(event["hand"])
            ]
        if action in EDITS:
            self.release(event["hand"])
        if action in ("save", "force") and now.get("receipt"):
            self.release(event["hand"])
            place = event["hand"] if tab.phone in self.moved else (before["heading"][0], self.undone)
            ahead = [hand for hand in tab.hands[: tab.hands.index(now)] if not hand.get("corrects")]
            behind = (
                [] if now.get("corrects") else [save for hand in ahead for save in self.binding(hand["id"])]
            )
            self.saves.append(Save(event["hand"], tuple(map(score, before["rows"])), place, behind))
        if action == "useMine" and now.get("receipt"):
            rows = [now["entries"][seat] for seat in sorted(now["entries"])]
            scores = tuple(
                (True, True, 0) if row.get("out") else (False, row["laid"], row["points"]) for row in rows
            )
            self.saves.append(Save(event["hand"], scores, event["hand"]))

    def release(self, hand):
        for save in self.binding(hand):
            save.binding = False

    def leaving(self, tab):
        """To leave a correction's screen at a question is to call it off."""
        if tab.path != tab.table and tab.hands[0]["state"] not in ("saving", "waiting"):
            self.release(tab.hands[0]["id"])

    def closed(self, tab, event):
        """A correction's screen has gone back to the table by itself."""
        self.strays += [(tab, request) for request in tab.requests]
        if event and event.get("action") in EDITS:
            self.release(event["hand"])

    def look_at_server(self):
        """Note the ids of the hands, the draft and the newest results. Call it after any write."""
        with self.app.app_context():
            game = self.game["id"]
            hands = select(Hand.position, Hand.deleted, Hand.results).filter_by(game_id=game)
            rows = db.session.execute(hands.order_by(Hand.position)).all()
            draft = db.session.execute(
                select(DraftEntry.seat, DraftEntry.entry).filter_by(game_id=game)
            ).all()
        self.hands, self.draft = [row.position for row in rows if not row.deleted], plain(dict(draft))
        self.newest = rows and plain(rows[-1].results)

    def after_request(self, tab, request):
        hands, draft = self.hands, self.draft
        self.look_at_server()
        hands_now, draft_now, last = self.hands, self.draft, self.newest
        if hands_now != hands:
            draft_now = last
            if request["url"].endswith("/draft/save"):
                self.joined(request, draft, draft_now)
        elif draft_now == draft:
            return
        if not self.undone and tab.phone not in self.moved and request["hand"] in self.numbers:
            assert self.numbers[request["hand"]] == len(hands) + 1, "It was shown as another hand"
        for seat, old in draft.items():
            was, now = (_brief(entry) for entry in (old, draft_now.get(seat, {})))
            name = self.game["players"][seat]["name"]
            asked = [
                text for text in self.shown[tab.phone] if isinstance(text, str) and text.startswith(name)
            ]
            assert was == now or was[1] is None or asked or (seat, *was) in self.shown[tab.phone], (
                f"Overwritten unseen: {old} by {request}"
            )

    def joined(self, request, draft, results):
        """The server has saved the phones' parts, since one of them had gone on."""
        assert request["hand"] in self.gone_on, "Joined, although nobody had gone on"
        assert {seat: _brief(entry) for seat, entry in draft.items()} == {
            seat: _brief(result) for seat, result in results.items()
        }
        self.saves.append(Save(request["hand"], stored_scores(results), object(), binding=False))
        self.seen["joined"] += 1

    def stored(self):
        """By scores: the ids of the hands that were saved so, and of those that ever were so."""
        saved, ever = defaultdict(list), defaultdict(list)
        with self.app.app_context():
            for entry in db.session.scalars(select(LogEntry).filter_by(game_id=self.game["id"])):
                if entry.after:
                    ever[stored_scores(plain(entry.after))].append(entry.position)
                if entry.action == "saved":
                    saved[stored_scores(plain(entry.after))].append(entry.position)
        return saved, ever

    def check(self, phones):
        """With nothing under way."""
        saved, ever = self.stored()
        asking = {hand["id"] for phone in phones for tab in phone.tabs if asks(tab) for hand in tab.hands}
        # Two hands can have the same scores by chance, and then their order cannot be told.
        told_apart = {
            one for one in saved if len({save.hand for save in self.saves if save.scores == one}) == 1
        }
        for save in filter(lambda save: save.binding, self.saves):
            assert save.scores in ever or save.hand in asking, f"Lost: {save}"
            for earlier in save.behind:
                if earlier.binding and {save.scores, earlier.scores} <= told_apart:
                    assert min(saved[earlier.scores]) < max(saved[save.scores]), f"Out of order: {save}"
        for scores, ids in saved.items():
            places = {save.place for save in self.saves if save.scores == scores}
            assert places, f"Nobody saved {scores}"
            assert len([each for each in ids if each in self.hands]) <= len(places), f"Doubled: {scores}"


def _brief(entry):
    return bool(entry.get("out")), 0 if entry.get("out") else entry.get("points")


def asks(tab):
    """Whether the screen wants something of its user about a hand that was entered."""
    screen = tab.screen
    reopened = any(hand["id"] == screen["hand"] and hand.get("whole") for hand in tab.hands)
    behind_open_hand = (
        any(hand["state"] == "partial" for hand in tab.hands) or screen["hand"] != tab.hands[-1]["id"]
    )
    return (
        "dialog" in screen
        or screen["banner"].get("action") in ("look", "discard")
        or reopened
        or behind_open_hand
    )
