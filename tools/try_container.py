"""Builds the image and tries both compose files, without a Docker engine: python -m tools.try_container

Run it as root on Debian, with buildah, mmdebstrap, caddy, postgresql and iproute2, and with docker-compose
on the PATH. The base image is made here. The containers run in a network namespace that leads nowhere.
"""

import http.client
import json
import os
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from platform import freedesktop_os_release

import psutil

from tests.support.processes import ROOT, Client, Process, endless_hand, marks_in

#: What the container would take for its address, and what the owner says that the computer's is.
OWN_ADDRESS, HOME_ADDRESS = "172.17.0.2", "192.168.1.20"
DOMAIN, PASSWORD, PORT = "scores.test", "p@ss/word", 8010
#: Caddy signs its own certificates, and leaves the system's list of authorities alone.
CADDY_OPTIONS = "local_certs\nskip_install_trust\nadmin off\ndefault_bind 127.0.0.1\n"


def run(*command: object, **options) -> str:
    words = list(map(str, command))
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout.strip()


def buildah(folder: Path) -> list[str]:
    return ["buildah", f"--root={folder}/images", f"--runroot={folder}/run", "--storage-driver=vfs"]


def build_image(folder: Path) -> None:
    """Build the Dockerfile on a small Debian whose pip has every wheel at hand."""
    packages, release = "python3,python3-venv", freedesktop_os_release()["VERSION_CODENAME"]
    run("mmdebstrap", "--quiet", "--variant=apt", f"--include={packages}", release, folder / "base.tar")
    base = run(*buildah(folder), "from", "scratch")
    run(*buildah(folder), "add", "--quiet", base, folder / "base.tar", "/")
    inside = Path(run(*buildah(folder), "mount", base))
    version = run("chroot", inside, "python3", "--version").split()[1]
    download = ("-m", "pip", "download", "-qq", "--only-binary=:all:", f"--python-version={version}")
    run(sys.executable, *download, "--dest", inside / "wheels", f"{ROOT}[hosted]", "hatchling")
    (inside / "etc/pip.conf").write_text("[global]\nno-index = true\nfind-links = /wheels\n")
    run(*buildah(folder), "config", "--env", "PATH=/usr/bin:/bin", base)
    run(*buildah(folder), "commit", "--quiet", "--rm", base, "base")
    options = ("--quiet", "--isolation=chroot", "--format=docker", "--build-arg=BASE=localhost/base")
    run(*buildah(folder), "bud", *options, "--tag=scorekeeper", ROOT)


class Container:
    """A new one from the image. Its volume starts as a copy of the image's folder, as Docker's does."""

    def __init__(self, folder: Path, volume: str, settings: dict[str, str]) -> None:
        self.buildah = buildah(folder)
        self.config = json.loads(run(*self.buildah, "inspect", "scorekeeper"))["Docker"]["config"]
        self.name, self.volume = run(*self.buildah, "from", "scorekeeper"), folder / volume
        [target] = self.config["Volumes"]
        if not self.volume.exists():
            run("cp", "-a", run(*self.buildah, "mount", self.name) + target, self.volume)
        # Or buildah would mount a folder of its own over ours.
        run(*self.buildah, "config", f"--volume={target}-", self.name)
        options = [f"--volume={self.volume}:{target}", *(f"--env={n}={v}" for n, v in settings.items())]
        self.execute = [*self.buildah, "run", "--isolation=chroot", *options, self.name, "--"]

    def is_healthy(self) -> bool:
        check = [*self.execute, *self.config["Healthcheck"]["Test"][1:]]
        return subprocess.run(check, capture_output=True).returncode == 0

    @contextmanager
    def serving(self) -> Iterator[Process]:
        """Run the image's command, and afterwards stop it as an engine would."""
        server = Process(dict(os.environ), [*self.execute, *self.config["Cmd"]])
        try:
            server.wait_for("Ctrl")
            app = psutil.Process(server.process.pid).children(recursive=True)[-1]
            assert "serve" in app.cmdline() and 0 not in app.uids(), "it must not run as root"
            assert self.is_healthy()
            yield server
            app.terminate()
            assert server.process.wait(60) == 0 and "Traceback" not in server.output, server.output
        finally:
            server.close()
        assert not self.is_healthy()
        run(*self.buildah, "rm", self.name)


def services(name: str, **variables: str) -> dict:
    command = ("docker-compose", "--env-file", os.devnull, "config", "--format", "json")
    return json.loads(run(*command, cwd=ROOT / "deploy" / name, env=os.environ | variables))["services"]


def play_a_hand(phone: Client, address: str, log: str) -> str:
    """Join by the link in the log, and return the address of a game with one hand."""
    key = re.search(rf"{address}/join/(\S+)", log)[1]
    assert phone.call("POST", "/api/v1/families", {}).status == 403, "a stranger made a family"
    assert phone.call("GET", f"/join/{key}").status == 303
    phone.headers["Authorization"] = f"Bearer {key}"
    game = phone.start()
    assert phone.call("POST", f"{game}/hands", endless_hand(5)).status == 201
    for path in ("/family/link", game.removeprefix("/api/v1") + "/invite"):
        page = phone.call("GET", path).text
        assert f"{address}/join/" in page and OWN_ADDRESS not in page + log, path
    return game


def find_the_hand(phone: Client, game: str) -> None:
    assert marks_in(phone.call("GET", game).json) == [5]
    assert phone.call("GET", "/family").status == 200, "the phone's cookie was lost"


def try_at_home(folder: Path) -> None:
    unset = Container(folder, "home", {})
    refusal = subprocess.run([*unset.execute, *unset.config["Cmd"]], capture_output=True, text=True)
    assert refusal.returncode and "SCOREKEEPER_PUBLIC_URL must be" in refusal.stderr, refusal

    settings, phone = services("home", ADDRESS=HOME_ADDRESS)["app"]["environment"], Client(PORT)
    first = Container(folder, "home", settings)
    with first.serving() as server:
        game = play_a_hand(phone, f"http://{HOME_ADDRESS}:{PORT}", server.output)
        assert "█" in server.output, "the log has no QR code"
    assert list(first.volume.glob("backups/daily-*.db")), "it stopped without a backup"

    second = Container(folder, "home", settings)
    with second.serving() as server:
        find_the_hand(phone, game)
        assert "/join/" not in server.output
        assert f"http://{HOME_ADDRESS}:{PORT}/join/" in run(*second.execute, "scorekeeper", "link")


@contextmanager
def postgresql(user: str, password: str) -> Iterator[None]:
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    with tempfile.TemporaryDirectory() as folder:
        shutil.chown(folder, "postgres")
        Path(folder, "password").write_text(password)
        owner = {"user": "postgres", "cwd": folder, "env": {"PGPASSWORD": password, "LANG": "C.UTF-8"}}
        run(programs / "initdb", "data", "-U", user, "--pwfile=password", "--auth=scram-sha-256", **owner)
        run(programs / "pg_ctl", "-Ddata", "-llog", "-o", f"-h 127.0.0.1 -k {folder}", "start", **owner)
        try:
            run(programs / "createdb", "-h", "127.0.0.1", "-U", user, user, **owner)
            yield
        finally:
            run(programs / "pg_ctl", "-Ddata", "stop", **owner)


class SecureClient(Client):
    """Asks for the public name, and trusts only Caddy's own authority."""

    def __init__(self, authority: Path) -> None:
        super().__init__(443)
        self.context = ssl.create_default_context(cafile=authority)

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPSConnection(DOMAIN, timeout=120, context=self.context)


def try_in_public(folder: Path) -> None:
    parts = services("public", DOMAIN=DOMAIN, DATABASE_PASSWORD=PASSWORD)
    settings, database = parts["app"]["environment"], parts["db"]["environment"]
    caddyfile = (ROOT / "deploy/public/Caddyfile").read_text()
    assert caddyfile.startswith("{\n")
    (folder / "Caddyfile").write_text("{\n" + CADDY_OPTIONS + caddyfile[2:])
    homes = {"XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder), "PATH": os.environ["PATH"]}
    caddy = Process(homes | parts["caddy"]["environment"], ["caddy", "run"], folder)
    try:
        caddy.wait_for("certificate obtained successfully")
        phone = SecureClient(folder / "caddy/pki/authorities/local/root.crt")
        with postgresql(database["POSTGRES_USER"], database["POSTGRES_PASSWORD"]):
            run(*parts["db"]["healthcheck"]["test"][1:])
            first = Container(folder, "public", settings)
            with first.serving() as server:
                game = play_a_hand(phone, f"https://{DOMAIN}", server.output)
                page = phone.call("GET", "/security")
                assert "It uses HTTPS" in page.text and page.getheader("Strict-Transport-Security")
                assert "Secure" in page.getheader("Set-Cookie")
                assert phone.call("GET", "/worker.js").status == 200
            assert not list(first.volume.glob("*.db")), "the data is not in PostgreSQL"

            assert phone.call("GET", "/join/a-secret-key").status == 502
            caddy.wait_for("/join/-")
            assert "a-secret-key" not in caddy.output
            with Container(folder, "public", settings).serving():
                find_the_hand(phone, game)
    finally:
        caddy.close()


def try_in_namespace(folder: Path) -> None:
    run("ip", "link", "set", "lo", "up")
    run("ip", "address", "add", f"{OWN_ADDRESS}/16", "dev", "lo")
    # The names that Docker's network would know. The containers get a copy.
    (folder / "hosts").write_text(f"127.0.0.1 localhost app db {DOMAIN}\n")
    run("mount", "--bind", folder / "hosts", "/etc/hosts")
    for attempt in (try_at_home, try_in_public):
        attempt(folder)
        print(f"{attempt.__name__}: passed", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        build_image(Path(folder))
        print("build_image: passed", flush=True)
        code = f"from tools.try_container import *; try_in_namespace(Path({folder!r}))"
        sys.exit(
            subprocess.run(["unshare", "--net", "--mount", sys.executable, "-c", code], cwd=ROOT).returncode
        )


if __name__ == "__main__":
    main()
