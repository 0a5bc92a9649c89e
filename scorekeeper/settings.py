"""What whoever runs the server can set, and where the app's own files are."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

from flask import current_app
from platformdirs import user_data_path

#: The games that one family may store on a server that anyone can make a family on, unless it is set.
OPEN_MAX_GAMES = 5000


class StartupError(Exception):
    """A fault that whoever runs the server must put right. A command prints it without a traceback."""


class NewFamilies(StrEnum):
    """Who may make a family, besides whoever can run the commands."""

    OPEN = "open"
    #: Someone who is in a family already, or at the server's own computer.
    MEMBERS = "members"
    CLOSED = "closed"


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    #: None is the SQLite file in the data folder.
    database_url: str | None = None
    #: None is a secret generated into the data folder.
    secret_key: str | None = None
    #: The address that links and QR codes hold; None works it out from each request.
    public_url: str | None = None
    #: How many proxies in front of the app may set X-Forwarded-* headers.
    proxies: int = 0
    new_families: NewFamilies = NewFamilies.MEMBERS
    #: The data is a made-up sample, and every page says so.
    demo: bool = False
    #: Check for damage, back up and erase deleted families, in the background.
    jobs: bool = True
    #: The most games that a family may store; None is no cap.
    max_games: int | None = None
    #: Start even while PostgreSQL is down. gunicorn ends all its workers if one fails to start.
    outlasts_outage: bool = False
    #: Other phones can reach the app. In the pocket edition, which runs on one phone, they cannot.
    reachable: bool = True
    #: Where the pocket edition is published, which "Take along" shows as a QR code.
    pocket_url: str | None = None
    #: Its addresses are not the computer's, and a request from anywhere may seem to come from inside it.
    in_container: bool = False

    @classmethod
    def from_environment(cls, environ: Mapping[str, str] = os.environ) -> Self:
        def read(name: str, pattern: str = ".*", expected: str = "") -> str | None:
            value = environ.get(f"SCOREKEEPER_{name}", "").strip()
            if value and not re.fullmatch(pattern, value):
                raise StartupError(f"SCOREKEEPER_{name} must be {expected}.")
            return value or None

        folder = read("DATA_DIR") or user_data_path("scorekeeper", appauthor=False)
        public_url = read("PUBLIC_URL", r"https?://[^\s/?#]+/?", "an address such as https://scores.example")
        in_container = read("IN_CONTAINER", "[01]", "1 or 0") == "1"
        if in_container and not public_url:
            raise StartupError(
                "SCOREKEEPER_PUBLIC_URL must be the address at which phones reach this computer, such as"
                " http://192.168.1.20:8010. A container cannot find that out."
            )
        max_games = read("MAX_GAMES", "[1-9][0-9]{0,8}", "a number of games, at least 1")
        new_families = read("NEW_FAMILIES", "|".join(NewFamilies), "members, open or closed")
        return cls(
            data_dir=Path(folder).expanduser().absolute(),
            database_url=read("DATABASE_URL"),
            secret_key=read("SECRET_KEY", ".{32,}", "at least 32 characters long"),
            public_url=public_url and public_url.rstrip("/"),
            proxies=int(read("PROXIES", "[0-9]", "the number of proxies in front of the app") or 0),
            new_families=NewFamilies(new_families or NewFamilies.MEMBERS),
            max_games=int(max_games) if max_games else OPEN_MAX_GAMES if new_families == "open" else None,
            pocket_url=read("POCKET_URL", r"https://\S{1,500}", "an address that starts with https://"),
            in_container=in_container,
            outlasts_outage=environ.get("SERVER_SOFTWARE", "").startswith("gunicorn"),
        )


def resource_folder(name: str) -> Path:
    """Return `templates`, `static` or `migrations`: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def current_settings() -> Settings:
    settings: Settings = current_app.config["SETTINGS"]
    return settings
