"""Tries the README's Windows commands, backup, restore and stopping under Wine: python -m tools.try_windows

Run it on Debian, with wine, wine64 and binutils-mingw-w64-x86-64, and with micromamba on the PATH.
Further arguments go to pytest.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.processes import ROOT, Client, Process, endless_hand, environment, marks_in

#: Python 3.12 calls functions that Wine 8 lacks.
PYTHON = "3.11"
#: So do libraries written in Rust, which the tests use. This leads the one call to its older twin.
MISSING_LIBRARY = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
SCOREKEEPER = r".venv\Scripts\scorekeeper"


def documented(program: str) -> str:
    """Return the README's command that ends in this program. Conda's Python comes without `py`."""
    command = re.search(rf"py( -m venv [^`\n]*Scripts\\{program}[^`\n]*)", (ROOT / "README.md").read_text())
    return "python" + command[1]


def make_windows(folder: Path) -> None:
    """Make a Wine prefix with Python in it, and point this process's environment there."""
    python, prefix = folder / "python", folder / "wine"
    create = ["micromamba", "create", "-qy", "-p", python, "--platform", "win-64", "-c", "conda-forge"]
    subprocess.run([*create, f"python={PYTHON}"], check=True)
    os.environ.update(
        WINEPREFIX=str(prefix),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree=;mshtml=",
        WINEPATH=f"Z:{python};Z:{python}/Library/bin".replace("/", "\\"),
    )
    subprocess.run(["wine", "winecfg", "-v", "win10"], check=True)
    (folder / "missing.def").write_text(MISSING_LIBRARY)
    library = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        link = ["x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, folder / "missing.def"]
        subprocess.run(link, check=True)


def shut_down() -> None:
    """End the programs of this prefix, and no other's."""
    for option in ("--kill", "--wait"):
        subprocess.run(["wineserver", option])


def copy_project(clone: Path) -> None:
    files = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(files, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)


def start(clone: Path, line: str) -> Process:
    """Type the line into cmd. The app keeps its data where it does by default, inside the prefix."""
    # In a file, because Wine would escape the quotes of an argument.
    batch = f"typed-{len(list(clone.glob('*.bat')))}.bat"
    (clone / batch).write_text(f"@{line}\n")
    env = environment("", PYTHONPATH="", PYTHONUTF8="0")
    # Under Wine, Python takes a pipe for its output, but no file.
    piped = f"set -o pipefail; wine cmd /c {batch} </dev/null 2>&1 | cat"
    return Process(env, ["bash", "-c", piped], clone, patience=900)


def run(clone: Path, line: str) -> str:
    process = start(clone, line)
    status, output = process.process.wait(), process.output
    process.close()
    if status:
        sys.exit(f"{output}\nThis failed: {line}")
    return output


def try_the_commands(clone: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with start(clone, f"{documented('scorekeeper')} --host 127.0.0.1 --port {port}") as server:
        client = Client(port, server.key)
        game = client.start()
        assert client.call("POST", f"{game}/hands", endless_hand(1)).status == 201
        assert "AppData" in run(clone, f"{SCOREKEEPER} backup")
        run(clone, f'{SCOREKEEPER} backup "one hand.db"')
        assert client.call("POST", f"{game}/hands", endless_hand(2)).status == 201
        run(clone, f'{SCOREKEEPER} restore "one hand.db"')
        assert marks_in(client.call("GET", game).json) == [1]

        assert client.call("POST", "/api/v1/families", {"name": "Łódź"}).status == 201
        assert run(clone, f"{SCOREKEEPER} families").count(" games ") == 2


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, clone = Path(name), Path(name, "scorekeeper")
        make_windows(folder)
        try:
            copy_project(clone)
            try_the_commands(clone)
            shut_down()
            print("Installing, serving, backup and restore: passed", flush=True)
            # The quick tests stop a server by Ctrl+C, by Ctrl+Break and by closing its console.
            print(run(clone, " ".join([documented("pytest"), *sys.argv[1:]])))
        finally:
            shut_down()


if __name__ == "__main__":
    main()
