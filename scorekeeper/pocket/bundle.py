"""Gathers the Python that the phone needs: Pyodide, the app, its libraries and the standard library."""

import hashlib
import json
import re
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..i18n.translate import LANGUAGES
from ..importing.dates import MONTH_LANGUAGES
from ..settings import StartupError, resource_folder

#: static/js/pocket/python.js uses its memory snapshots, which are not a stable API. Test any other version.
VERSION = "314.0.7"
SHA256 = "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0"
STANDARD_LIBRARY = "python_stdlib.zip"
BUNDLE = "app.bundle"
FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", STANDARD_LIBRARY)

_RUN_PYTHON = """
import { loadPyodide } from "./pyodide.mjs";
const [folder, code] = process.argv.slice(1);
const env = { PYTHONOPTIMIZE: "2", PYTHONNODEBUGRANGES: "1", PYTHONHASHSEED: "0" };
const python = await loadPyodide({ env });
python.mountNodeFS("/build", folder);
try {
  python.runPython(code);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
"""


def find_tool(name: str) -> str:
    """Return the path of `node` or `npm`. Raises `StartupError` if it is not installed."""
    if path := shutil.which(name):
        return path
    raise StartupError(f"Building the pocket edition needs {name}, which comes with Node.js 18 or newer.")


def download_package(folder: Path) -> Path:
    """Fetch Pyodide's npm package into the folder, and return the file. Raises `StartupError`."""
    command = [find_tool("npm"), "pack", f"pyodide@{VERSION}", "--prefer-offline", "--loglevel=error"]
    _run(command, folder, "npm could not fetch Pyodide; --runtime takes a copy that you have already")
    return folder / f"pyodide-{VERSION}.tgz"


def unpack_package(package: Path, folder: Path) -> None:
    """Write the `FILES` into the folder. Raises `StartupError` unless the package is the pinned one."""
    if hashlib.sha256(package.read_bytes()).hexdigest() != SHA256:
        raise StartupError(f"{package} is not what `npm pack pyodide@{VERSION}` gives: its SHA-256 differs.")
    folder.mkdir()
    with tarfile.open(package) as archive:
        for name in FILES:
            member = archive.extractfile(f"package/{name}")
            assert member
            (folder / name).write_bytes(member.read())


def run_in_pyodide(runtime: Path, folder: Path, code: str) -> None:
    """Run Python code that sees the folder as `/build`. Raises `StartupError` if it fails."""
    command = [find_tool("node"), "--input-type=module", "--eval", _RUN_PYTHON, str(folder), code]
    _run(command, runtime, "Pyodide could not load the app")


def _run(command: list[str], folder: Path, failure: str) -> None:
    run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode:
        raise StartupError(f"{failure}.\n{run.stderr.strip()[-2000:]}")


#: Libraries that only a server uses, or that cannot work without compiled code.
_LEFT_OUT = {"greenlet", "ifaddr", "waitress", "wakepy"}
#: Score sheets name months in more languages than the app speaks, and Spanish CSV differs by region.
_LOCALES = (*LANGUAGES, *MONTH_LANGUAGES, "root", "en_US", "en_US_POSIX", r"es_\w+")
_UNNEEDED_FILE = re.compile(
    rf"""
      ^\.\. | \.dist-info/ | __pycache__/ | (^|/)(tests?|testing)/
    | \.(so|pyd|dylib|c|h|pyx|pxd|pyi|typed|pth|md|rst|txt|pot|po)$
    | ^babel/locale-data/(?!({"|".join(_LOCALES)})\.dat)
    | ^wtforms/locale/(?!({"|".join(LANGUAGES)})/)
    | ^tzdata/zoneinfo/(.*\.(tab|zi)|leapseconds)$
    | ^sqlalchemy/(dialects/(mssql|mysql|oracle)|ext/(asyncio|mypy))/
    | ^(alembic|flask_migrate)/templates/
    | ^scorekeeper/(cli|templates|static|migrations)/
    """,
    re.VERBOSE,
)
_UNNEEDED_STANDARD_FILE = re.compile(
    r"""
      (_pyrepl|pydoc_data|unittest|xmlrpc|multiprocessing)/
    | (doctest|pdb|bdb|pydoc|_pydecimal|_pyio|_pydatetime|pickletools|optparse|plistlib|tarfile)\.py
    | (imaplib|smtplib|poplib|ftplib|mailbox)\.py
    | (asyncio/(windows|proactor)_|concurrent/futures/process|importlib/_bootstrap)
    """,
    re.VERBOSE,
)
_LICENCE_FILE = re.compile(r"\.dist-info/.*(LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)
_COMPILE = """
import pathlib, sys
sys.path.append("/build/site")
from scorekeeper.pocket.bytecode import compile_what_starts
compile_what_starts(pathlib.Path("/build/standard"))
"""


def libraries() -> list[Distribution]:
    """Return the installed libraries that the app needs on a phone, directly or through another."""
    found: dict[str, Distribution] = {}
    waiting = [distribution("scorekeeper")]
    while waiting:
        for requirement in map(Requirement, waiting.pop().requires or ()):
            name, marker = canonicalize_name(requirement.name), requirement.marker
            if name not in {*found, *_LEFT_OUT} and (marker is None or marker.evaluate()):
                found[name] = distribution(name)
                waiting.append(found[name])
    return [found[name] for name in sorted(found)]


def licences() -> str:
    """Return the licences of everything that is passed on with the app."""
    texts = [
        f"Pyodide {VERSION}\n\nMozilla Public License 2.0. Source: https://github.com/pyodide/pyodide\n"
        "It includes CPython, under the Python Software Foundation License: https://docs.python.org/3/license.html",
        "htmx\n\n" + (resource_folder("static") / "vendor/htmx.LICENSE").read_text("utf-8"),
    ]
    for library in libraries():
        files = [file for file in library.files or () if _LICENCE_FILE.search(file.as_posix())]
        stated = library.metadata.get_all("License-Expression") or library.metadata.get_all("License") or []
        terms = [file.read_text("utf-8") for file in files] or stated
        texts.append("\n\n".join([f"{library.name} {library.version}", *terms]))
    return f"\n\n{'=' * 79}\n".join(texts)


def bundle_python(runtime: Path, scratch: Path) -> dict[str, bytes]:
    """Return the standard library and the app's bundle, by file name. Raises `StartupError`."""
    site, standard = scratch / "site", scratch / "standard"
    for name, source in _site_files():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, site / name)
    with ZipFile(runtime / STANDARD_LIBRARY) as archive:
        archive.extractall(standard, [n for n in archive.namelist() if not _UNNEEDED_STANDARD_FILE.match(n)])
    run_in_pyodide(runtime, scratch, _COMPILE)
    return {STANDARD_LIBRARY: _as_zip(standard), BUNDLE: _as_bundle(site)}


def _site_files() -> Iterator[tuple[str, Path]]:
    package = Path(__file__).parent.parent
    files = [(f"scorekeeper/{name}", path) for name, path in _files_in(package)]
    for library in libraries():
        files += [(file.as_posix(), Path(file.locate())) for file in library.files or ()]
    for name, path in files:
        if not _UNNEEDED_FILE.search(name) or name.startswith("scorekeeper/translations/"):
            yield name, path
    for folder in ("templates", "static", "migrations"):
        yield from ((f"scorekeeper/{folder}/{n}", path) for n, path in _files_in(resource_folder(folder)))


def _files_in(folder: Path) -> list[tuple[str, Path]]:
    paths = [
        path for path in sorted(folder.rglob("*")) if path.is_file() and path.parent.name != "__pycache__"
    ]
    return [(path.relative_to(folder).as_posix(), path) for path in paths]


def _as_zip(folder: Path) -> bytes:
    """Return the folder as a ZIP file without compression, which the phone would undo at every start."""
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, path in _files_in(folder):
            archive.writestr(ZipInfo(name), path.read_bytes())
    return packed.getvalue()


def _as_bundle(folder: Path) -> bytes:
    """Return a line of JSON with each file's size by name, then the contents, which need no unpacking."""
    contents = {name: path.read_bytes() for name, path in _files_in(folder)}
    sizes = json.dumps([[name, len(data)] for name, data in contents.items()])
    return b"".join([sizes.encode(), b"\n", *contents.values()])
