"""Gets Pyodide, the Python that runs in a browser, and runs it under Node."""

import hashlib
import shutil
import subprocess
import tarfile
from pathlib import Path

from ..settings import StartupError

#: static/js/pocket/python.js uses its memory snapshots, which are not a stable API. Test any other version.
VERSION = "314.0.7"
SHA256 = "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0"
STANDARD_LIBRARY = "python_stdlib.zip"
FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", STANDARD_LIBRARY)

_RUN_PYTHON = """
import { loadPyodide } from "./pyodide.mjs";
const [folder, code] = process.argv.slice(1);
const python = await loadPyodide({ env: { PYTHONOPTIMIZE: "2", PYTHONHASHSEED: "0" } });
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
