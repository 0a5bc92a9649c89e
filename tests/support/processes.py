"""The server as a process of its own, and a client that talks to it over loopback."""

import ctypes
import http.client
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
SERVE = (sys.executable, "-m", "scorekeeper", "serve", "--host", "127.0.0.1", "--port", "0")


#: What Windows tells a program that runs in a console.
CONSOLE_EVENTS = {"Ctrl+C": 0, "Ctrl+Break": 1, "close": 2}


def gunicorn(workers, *options):
    return (
        *(sys.executable, "-m", "gunicorn", "--bind", "127.0.0.1:0", "--workers", str(workers)),
        *("--threads", "4", *options, "scorekeeper:create_app()"),
    )


def environment(data_dir, database_url=None, **more):
    """This process's, without any settings of whoever runs the tests."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("SCOREKEEPER_")}
    ours = {"SCOREKEEPER_DATA_DIR": str(data_dir), "SCOREKEEPER_DATABASE_URL": database_url or ""}
    return {**kept, **ours, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", **more}


def send_console_event(process, name):
    """Run the process's console handlers in a thread of its own, as Windows does, and wait for them.

    Windows has no call that sends an event to one process, and none at all for a console being closed.
    """
    kernel, pointer = ctypes.WinDLL("kernel32"), ctypes.c_void_p
    kernel.OpenProcess.restype = kernel.CreateRemoteThread.restype = pointer
    all_access, event = 0x1FFFFF, pointer(CONSOLE_EVENTS[name])
    target = pointer(kernel.OpenProcess(all_access, False, process.pid))
    thread = pointer(kernel.CreateRemoteThread(target, None, None, kernel.CtrlRoutine, event, 0, None))
    assert thread and kernel.WaitForSingleObject(thread, 60_000) == 0
    for handle in (thread, target):
        kernel.CloseHandle(handle)


class Process:
    """Started at once; `ready` waits for its port. As a context manager, it is stopped at the end."""

    def __init__(self, env, command=SERVE, cwd=None, patience=120):
        self._patience = patience
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "output")
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                command, env=env, cwd=cwd, stdout=log, stderr=subprocess.STDOUT, start_new_session=True
            )

    @property
    def output(self):
        return self._log.read_text("utf-8", "replace")

    @property
    def key(self):
        return self.wait_for(r"/join/([\w-]+)\s")[1]

    def wait_for(self, pattern):
        deadline = time.monotonic() + self._patience
        while not (match := re.search(pattern, self.output)):
            assert self.process.poll() is None and time.monotonic() < deadline, self.output
            time.sleep(0.005)
        return match

    def ready(self):
        self.port = int(self.wait_for(r"http://127\.0\.0\.1:(\d+)\D")[1])
        return self

    def client(self, key=None):
        return Client(self.port, key)

    def stop(self, how=None):
        """Ask it to stop by the signal or console event of this name, and return its exit status."""
        if os.name == "posix":
            self.process.send_signal(signal.Signals[how or "SIGTERM"])
        else:
            # The largest, since a virtual environment's programs only launch the real Python.
            python = max(self._family(), key=lambda each: each.memory_info().rss)
            send_console_event(python, how or "Ctrl+Break")
            if how == "close":
                # Windows grants it no time beyond its handlers'.
                with suppress(psutil.NoSuchProcess):
                    python.kill()
        return self.process.wait(60)

    def _family(self):
        first = psutil.Process(self.process.pid)
        return [first, *first.children(recursive=True)]

    def _kill(self):
        family = self._family() if self.process.poll() is None else []
        for each in family:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        self.process.wait()
        if os.name != "posix":
            # Their files stay locked until they are gone.
            psutil.wait_procs(family, 60)

    def __enter__(self):
        try:
            return self.ready()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._kill()
        self._folder.cleanup()


class Client:
    """Keeps the cookie, and follows no redirects."""

    def __init__(self, port, key=None):
        self.port, self.headers = port, {"Authorization": f"Bearer {key}"} if key else {}

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def call(self, method, path, body=None, headers=()):
        """The response, with its `text` and, if it is JSON, `json`."""
        headers = {**self.headers, **dict(headers)}
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        connection = self.connect()
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode(errors="replace")
        finally:
            connection.close()
        is_json = response.getheader("Content-Type") == "application/json"
        response.json = json.loads(response.text) if is_json else None
        if cookie := response.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        return response

    def found_family(self):
        self.key = self.call("POST", "/api/v1/families", {"name": "Testers"}).json["key"]
        self.headers["Authorization"] = f"Bearer {self.key}"
        return self

    def start(self, *names):
        """The new game's address."""
        response = self.call("POST", "/api/v1/games", {"players": names or ("Ann", "Ben")})
        assert response.status == 201, response.text
        return f"/api/v1/games/{response.json['id']}"


def endless_hand(mark, **more):
    """For Ann and Ben. Nobody lays, so the game goes on; Ann's points tell the hands apart."""
    results = {"Ann": {"points": mark, "laid": False}, "Ben": {"points": 50}}
    return {"id": f"hand-{mark}", "results": results, "force": True, **more}


def marks_in(game):
    return [hand["results"]["Ann"]["points"] for hand in game["hands"]]
