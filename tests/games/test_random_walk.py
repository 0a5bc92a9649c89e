"""Whatever game can be reached exports in each format, imports equal, and draws every page.

The walk reads its kinds of change and its options from the API's own description, so a new one joins it.
"""

import re
from collections import Counter
from random import Random

import pytest

from scorekeeper.rules import ChangeKind
from scorekeeper.rules.ruleset import OPTIONS
from tests.importing.files import import_file
from tests.support.clients import Api
from tests.support.forms import games, try_change, undo

NAMES = ["Ann", "Ben", "Cy", "Dee", "Eve"]
GAMES, MAX_STEPS = 24, 22
LISTS = [[1], [1, 2], [2, 4, 6], [1, 2, 3, 4, 5], ["run4", "color5+set2"]]


class Walk:
    def __init__(self, api, member, seed):
        self.api, self.member, self.rng = api, member, Random(seed)
        self.description = api.call("GET", "/openapi.json").json
        post = self.description["paths"]["/games/{game_id}/changes"]["post"]
        bodies = self.resolved(post["requestBody"]["content"]["application/json"]["schema"])["oneOf"]
        self.kinds = {body["properties"]["kind"]["const"]: body for body in map(self.resolved, bodies)}
        self.options = self.resolved({"$ref": "#/components/schemas/Rules"})["properties"]
        self.done = Counter()

    def resolved(self, schema):
        return (
            self.description["components"]["schemas"][schema["$ref"].split("/")[-1]]
            if "$ref" in schema
            else schema
        )

    def value(self, name, schema):
        """Something that the schema allows, and that a table might well choose."""
        rng, schema = self.rng, self.resolved(schema)
        if name == "rules":
            names = sorted(self.options.keys() - {"numbers"})
            return self.rules([self.untried(names), *rng.sample(names, rng.randint(0, 2))])
        if name == "phases":
            return rng.choice(LISTS)
        if name == "players":
            present = [player["name"] for player in self.game["players"] if not player["left"]]
            return rng.sample(present, len(present))
        if choices := schema.get("oneOf") or schema.get("anyOf"):
            return self.value(name, rng.choice(choices))
        if "const" in schema or "enum" in schema:
            return rng.choice(schema.get("enum") or [schema["const"]])
        match schema["type"]:
            case "boolean":
                return rng.random() < 0.5
            case "integer":
                least = max(schema["minimum"], -30)
                return rng.randint(least, min(schema["maximum"], 3 if name == "phase" else 30))
            case "string":
                return rng.choice(NAMES)
            case "array":
                return [1]
        wanted = [
            key for key in schema["properties"] if key in schema.get("required", ()) or rng.random() < 0.3
        ]
        return {key: self.value(key, schema["properties"][key]) for key in wanted if key != "version"}

    def untried(self, names):
        """Mostly one that has not been done yet, while there is any."""
        fresh = [name for name in names if not self.done[name]]
        return self.rng.choice(fresh if fresh and self.rng.random() < 0.7 else names)

    def rules(self, names):
        return {name: self.value(name, self.options[name]) for name in names}

    def start(self, tied):
        if tied:
            self.game = self.api.play(self.api.start("Ann", "Ben", phases=[1, 2]), (0, 5), (5, 0))
            return
        rules = self.rules(["phases", *self.rng.sample(sorted(OPTIONS), 2), "progress"])
        started = self.api.call("POST", "/games", {"players": NAMES[:3], "rules": rules})
        self.game = started.json if started.status_code == 201 else self.api.start(*NAMES[:3])

    def entries(self, names):
        out, rules, entries = self.rng.choice(names), self.game["rules"], {}
        for name in names:
            laid = name == out or self.rng.random() < 0.5
            score = self.rng.choice([{"points": 5}, {"points": 60}, {"cards": "3 11 W"}])
            entries[name] = {"out": name == out, "laid": laid} | ({} if name == out else score)
            if laid and rules["progress"] == "any_order":
                done = next((each["completed"] for each in self.game["players"] if each["name"] == name), [])
                entries[name]["phase"] = self.rng.choice(
                    [n for n in rules["numbers"] if n not in done] or done
                )
        return {"results": entries, "force": True}

    def hand(self):
        playing = [each for each in self.game["players"] if not (each["left"] or each["sitting_out"])]
        if self.game["status"] == "tiebreak":
            playing = [each for each in playing if each["rank"] == 1]
        body = self.entries([each["name"] for each in playing])
        return self.api.call("POST", f"/games/{self.game['id']}/hands", body)

    def correction(self):
        hand = self.rng.choice(self.game["hands"])
        body = self.entries(list(hand["results"])) | {"version": self.game["version"]}
        return self.api.call("PUT", f"/games/{self.game['id']}/hands/{hand['number']}", body)

    def deletion(self):
        return self.api.delete(self.game, self.rng.choice(self.game["hands"])["number"])

    def bringing_back(self):
        log = self.member.get(f"/games/{self.game['id']}/log")
        paths = re.findall(r'action="([^"]+/restore)"', log.text)
        return self.member.post(self.rng.choice(paths), {"confirmed": 1}) if paths else None

    def undoing(self):
        return undo(self.api, self.game, self.rng.randrange(len(self.game["changes"])))

    def change(self):
        # An ending would cut most walks short.
        kinds = [kind for kind in self.kinds if kind not in ("end", "abandon") or self.rng.random() < 0.3]
        kinds = [kind for kind in kinds if (kind == "share") == (self.game["status"] == "tiebreak")]
        kind = self.untried([*kinds, "adjust", "rules", "rules"])
        body = self.value("", self.kinds[kind])
        response = try_change(self.api, self.game, **body)
        self.done.update([kind, *body.get("rules", ())] if response.status_code == 201 else ())
        return response

    def step(self):
        actions = [self.hand] * 2 + [self.change] * 6 + [self.undoing] * bool(self.game["changes"])
        actions += [self.correction, self.deletion, self.bringing_back] * bool(self.game["hands"])
        action = self.rng.choice(actions)
        if (response := action()) is not None:
            assert response.status_code < 500
            self.done[action.__name__] += response.status_code < 300
            self.game = self.api.game(self.game)


def comparable(game):
    changes = [{**change, "id": None} for change in game["changes"]]
    return {**game, "id": None, "version": None, "changes": changes}


@pytest.mark.slow
def test_any_game_exports_imports_equal_and_draws_every_page(app, api, member):
    walk = Walk(api, member, seed=0)
    import_file(api, "Date,Ann,Ben,Winner\n2020-05-06,100,200,Ann\n")
    for number in range(GAMES):
        walk.start(tied=number % 8 == 0)
        for _ in range(walk.rng.randint(4, MAX_STEPS)):
            walk.step()
    reached = games(api)
    steps = {"hand", "correction", "deletion", "bringing_back", "undoing"}
    assert {*walk.kinds, *OPTIONS, "edition", "phases", *steps} <= set(+walk.done)
    assert set(ChangeKind) - set(walk.kinds) == {"totals"}, "a kind that the API lacks needs a step here"

    for format in ("json", "csv", "xlsx"):
        other = Api(app)
        import_file(other, api.call("GET", f"/export?format={format}").data)
        for copy, game in zip(games(other), reached, strict=True):
            assert comparable(copy) == comparable(game), format
    pages = [
        rule for rule in app.url_map.iter_rules() if "GET" in rule.methods and "static" not in rule.endpoint
    ]
    for game in reached:
        for format in ("csv", "xlsx", "bgsplay"):
            exported = api.call("GET", f"/games/{game['id']}/export?format={format}")
            assert exported.status_code == 200 or (format, game["winners"]) == ("bgsplay", []), exported.text
        links = re.findall(
            r'href="(/games/\w+/(?:sheet|hands)/\d+)', member.get(f"/games/{game['id']}/sheet").text
        )
        own = [rule.rule.replace("<game_id>", game["id"]) for rule in pages if rule.arguments == {"game_id"}]
        for path in {*own, *links[-4:]}:
            assert member.get(path).status_code < 500, path
    for rule in pages:
        assert rule.arguments or member.get(rule.rule).status_code < 500, rule.rule
