"""Phones and tabs on a network that loses things, between the pad's reducer and the real server."""

from itertools import count

from tests.pad.scripts import data
from tests.support.clients import Visitor

_TABS = count()


class Phone:
    def __init__(self, app, link, name):
        self.name, self.browser, self.online, self.tabs = name, Visitor(app, link), True, []


class Tab:
    """Does what main.js does, but only when told to. `watcher` hears of each screen and request."""

    def __init__(self, phone, call, watcher, game):
        self.phone, self.call, self.watcher, self.table = phone, call, watcher, f"/games/{game['id']}"
        self.screen = None
        self.open(self.table)

    def open(self, path, reloaded=False):
        """Requests already under way may still arrive. Their answers, and the timers, are gone."""
        if self.screen:
            self.watcher.leaving(self)
            self.watcher.strays += [(self, request) for request in self.requests]
        response = self.phone.browser.get(path)
        if response.status_code != 200:
            path, response = self.table, self.phone.browser.get(self.table)
        self.name, self.path, self.screen = f"{self.phone.name}.{next(_TABS)}", path, None
        self.requests, self.answers, self.timers = [], [], []
        self.shown = data(response.text, "state")
        page = data(response.text, "pad")
        self._take(self.call("open", self.name, self.phone.name, page, self.shown, {"reloaded": reloaded}))

    def dispatch(self, *events):
        self._take(self.call("dispatch", self.name, *events), *events)

    def _take(self, result, event=None):
        before, self.hands, self.revision = self.screen, result["hands"], result["revision"]
        self.screen = result.get("screen")
        self.requests += [effect["send"] for effect in result["effects"] if "send" in effect]
        self.timers += [effect["event"] for effect in result["effects"] if "wait" in effect]
        if any("resume" in effect for effect in result["effects"]):
            self.path, before = self.table, None
            self.watcher.seen["resumed"] += 1
        if self.screen:
            self.watcher.drawn(self, before, event)
        else:
            self.watcher.closed(self, event)
            self.open(self.table)

    def tap(self, action, value=None, seat=None, hand=None):
        row = self.screen["panel"].get("row", {})
        named = {"hand": hand or self.screen["hand"], "seat": row.get("seat") if seat is None else seat}
        self.dispatch({"type": "tap", "action": action, "value": value, **named})

    def total(self, points):
        """Tap the key that a total under 50 has among the green ones, and any other among those who stay."""
        self.tap("laidWith" if points < 50 else "staysWith", points)

    def poll(self):
        event = {"type": "polled", "asked": self.revision}
        if self.phone.online:
            shown = {key: self.shown[key] for key in ("revision", "history")}
            response = self.phone.browser.get(f"{self.table}/live", query_string=shown)
            event["game"] = data(response.text, "state") if response.status_code == 200 else self.shown
        self.answers.append(event)

    def post(self, request):
        response = self.phone.browser.send(request["url"], request["body"])
        assert response.status_code in (200, 201, 409, 422), response.text
        self.watcher.after_request(self, request)
        answer = {**response.json, "status": response.status_code}
        return {**answer, "game": data(answer.pop("html"), "state")} if "html" in answer else answer

    def send(self, fate="answered"):
        """The other fates are "lost", "unheard" for a lost answer, and "late" for one given up on."""
        request = self.requests.pop()
        fate = fate if self.phone.online else "lost"
        answer = self.post(request) if fate in ("answered", "unheard") else {}
        if fate == "late":
            self.watcher.strays.append((self, request))
        self.answers.append(
            {"type": "answered", "request": request, "answer": answer if fate == "answered" else {}}
        )

    def hear(self, place=0):
        event = self.answers.pop(place)
        holder = event.get("answer", event)
        if "game" in holder:
            self.shown = holder["game"] = max(holder["game"], self.shown, key=lambda game: game["revision"])
        self.dispatch(event)

    def sit(self, seat):
        self.tap("sit", self.screen["rows"][seat]["id"])
        if self.screen["panel"]["name"] == "asking":
            self.tap("agree")

    def go_offline(self):
        self.phone.online = False
        self.dispatch({"type": "polled", "asked": self.revision})

    def press(self):
        """Tap the banner's button."""
        self.tap(self.screen["banner"]["action"], hand=self.screen["banner"]["hand"])

    def settle(self):
        """Everything under way gets through."""
        self.poll()
        for _ in range(200):
            if self.answers:
                self.hear()
            elif self.timers:
                self.dispatch(self.timers.pop())
            elif self.requests and self.phone.online:
                self.send()
            else:
                return
        raise AssertionError(f"The pad does not come to rest: {self.requests} {self.hands}")
