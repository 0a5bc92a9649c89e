"""Sends what a phone's browser does, cheaply enough that hundreds leave the processor to the server."""

import asyncio
import gzip
import json
import re
import time
from typing import NamedTuple

from tests.support.clients import csrf_token

_BROWSER = {"Host": "scores.test", "Accept-Encoding": "gzip", "Accept-Language": "en-GB,en;q=0.9"}


class Answer(NamedTuple):
    status: int
    text: str
    seconds: float


class Phone:
    """A new connection for each request, as after a 204 from waitress."""

    def __init__(self, port):
        self.port, self.headers = port, {**_BROWSER, "Connection": "close"}

    async def sit_down(self, key, game_id):
        self.table = f"/games/{game_id}"
        await self.send("GET", f"/join/{key}")
        self.token = csrf_token(await self.send("GET", "/welcome"))
        assert (await self.look()).status == 200
        return self

    async def look(self):
        return self._read_revision(await self.send("GET", self.table))

    async def poll(self):
        return self._read_revision(
            await self.send(
                "GET",
                f"{self.table}/live?revision={self.revision}&history={self.history}",
                {"HX-Request": "true"},
            )
        )

    async def post(self, what, **body):
        """`what` is "hands" or "draft"."""
        headers = {
            "X-CSRFToken": self.token,
            "Accept": "application/json",
            "Content-Type": "application/json",
        }
        return self._read_revision(await self.send("POST", f"{self.table}/{what}", headers, json.dumps(body)))

    async def send(self, method, path, headers=(), body=""):
        headers = {**self.headers, **dict(headers), "Content-Length": len(body)}
        lines = [
            f"{method} {path} HTTP/1.1",
            *(f"{name}: {value}" for name, value in headers.items()),
            "",
            body,
        ]
        began = time.perf_counter()
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            writer.write("\r\n".join(lines).encode())
            head, _, content = (await reader.read()).partition(b"\r\n\r\n")
        finally:
            writer.close()
        seconds = time.perf_counter() - began
        if cookie := re.search(rb"Set-Cookie: ([^;]+)", head):
            self.headers["Cookie"] = cookie[1].decode()
        text = gzip.decompress(content) if b"Content-Encoding: gzip" in head else content
        return Answer(int(head[9:12]), text.decode(), seconds)

    def _read_revision(self, answer):
        if found := re.search(r'revision\\?": ?(\d+)', answer.text):
            self.revision = found[1]
            self.history = re.search(r'history\\?": ?\\?"(\w+)', answer.text)[1]
        return answer


def hand(number, players):
    """Going out passes round the table, so a game of four lasts 37 hands."""
    return {
        str(seat): {"out": True} if seat == number % players else {"points": 60 + 5 * seat}
        for seat in range(players)
    }


def start_game(server, key, players):
    return server.client(key).start(*(f"Player {n}" for n in range(players))).rpartition("/")[2]
