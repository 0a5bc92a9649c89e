"""Writes the pocket edition's static files."""

import gzip
import json
import lzma
import shutil
from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic.script import ScriptDirectory
from flask import Flask, render_template

from ..app import build_app
from ..i18n.translate import LANGUAGES
from ..models import db
from ..settings import Settings, StartupError, resource_folder
from ..web.http.assets import asset_texts, asset_url
from .bundle import (
    BUNDLE,
    FILES,
    VERSION,
    bundle_python,
    download_package,
    find_tool,
    licences,
    unpack_package,
)

#: Ends the name of a gzipped file. Some hosts would unpack or rename one that ends in ".gz".
_PACKED = ".packed"
#: Where the service worker shows the app. Only its stylesheets, scripts and icons are files there.
_APP = "app"
_RUNTIME = "runtime"
#: A phone looks for a new build under the name that it registered. Those that were given the first name
#: move on to the second, as static/js/pocket/builds.js explains.
SERVICE_WORKERS = ("service-worker.js", "service-worker-2.js")
#: Bytecode has no alignment for xz to look for.
_XZ = [{"id": lzma.FILTER_LZMA2, "preset": 6, "pb": 0}]


def build_pocket(folder: Path, package: Path | None = None, report: Callable[[str], None] = print) -> int:
    """Write the edition into the folder, and return how many bytes a phone downloads.

    `package` is Pyodide's npm package, which is otherwise fetched. Raises `StartupError` if a tool is
    missing, the package is not the pinned one, or the folder holds anything but an earlier build.
    """
    _check_folder(folder)
    find_tool("node")
    with TemporaryDirectory(prefix="scorekeeper-pocket-") as temporary:
        scratch = Path(temporary)
        report(f"1/4 {'Checking' if package else 'Fetching'} Pyodide {VERSION}")
        unpack_package(package or download_package(scratch), scratch / _RUNTIME)
        report("2/4 Compiling the app and its libraries")
        python = {name: (scratch / _RUNTIME / name).read_bytes() for name in FILES}
        python |= bundle_python(scratch / _RUNTIME, scratch)
        report("3/4 Drawing the pages")
        files = _pages(scratch / "data", _digest(python))
    report("4/4 Compressing")
    # Browsers unpack only gzip. The bundle can wait for Python, whose xz makes it far smaller.
    files[f"{_RUNTIME}/{BUNDLE}.xz"] = lzma.compress(python.pop(BUNDLE), filters=_XZ)
    files |= {f"{_RUNTIME}/{name}{_PACKED}": gzip.compress(data, mtime=0) for name, data in python.items()}
    files |= dict.fromkeys(SERVICE_WORKERS, service_worker(files, latest_schema()))
    _write(folder, files | {"licences.txt": licences().encode()})
    return sum(map(len, files.values()))


def latest_schema() -> int:
    """Return the number of the last migration."""
    return int(ScriptDirectory(str(resource_folder("migrations"))).get_current_head() or 0)


def service_worker(files: Mapping[str, bytes], schema: int) -> bytes:
    """Return the script that installs these files on a phone, unless its data is past that `schema`.

    A change to any of the files changes it.
    """
    listed = [
        {"url": name, "bytes": len(data), "sha256": sha256(data).hexdigest()} for name, data in files.items()
    ]
    build = json.dumps({"id": _digest(files), "schema": schema, "files": listed})
    return f"const BUILD = {build};\n{asset_texts()['pocket/service-worker.js']}".encode()


def _pages(data_dir: Path, python_digest: str) -> dict[str, bytes]:
    """Return the shell, and the app's own files, which must load before Python is awake."""
    app = build_app(Settings(data_dir, jobs=False, reachable=False))
    with app.test_request_context():
        addresses = {asset_url(name): text.encode() for name, text in asset_texts().items()}
        screens = {code: _screens_in(app, code) for code in LANGUAGES}
        shell = render_template(
            "pocket/shell.html", python_digest=python_digest, schema=latest_schema(), screens=screens
        )
        db.engine.dispose()
    icons = resource_folder("static") / "icons"
    addresses |= {f"/static/icons/{icon.name}": icon.read_bytes() for icon in sorted(icons.iterdir())}
    files = {_APP + address: data for address, data in addresses.items()}
    return files | {"index.html": shell.encode(), "manifest.webmanifest": _manifest(app)}


def _screens_in(app: Flask, language: str) -> str:
    with app.test_request_context(headers={"Accept-Language": language}):
        return render_template("pocket/screens.html")


def _manifest(app: Flask) -> bytes:
    manifest = app.test_client().get("/manifest.webmanifest").get_json()
    icons = [icon | {"src": _APP + icon["src"]} for icon in manifest["icons"]]
    return json.dumps(manifest | {"start_url": "./", "display": "standalone", "icons": icons}).encode()


def _digest(files: Mapping[str, bytes]) -> str:
    return sha256(b"".join(name.encode() + data for name, data in files.items())).hexdigest()[:16]


def _check_folder(folder: Path) -> None:
    is_earlier_build = (folder / _RUNTIME / f"{FILES[0]}{_PACKED}").exists()
    if not is_earlier_build and any(not path.name.startswith(".") for path in folder.glob("*")):
        raise StartupError(f"{folder} holds other files; name a new or empty folder.")


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    try:
        for old in (_APP, _RUNTIME):
            shutil.rmtree(folder / old, ignore_errors=True)
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
    except OSError as error:
        raise StartupError(f"Cannot write to {folder} ({error.strerror}).") from None
