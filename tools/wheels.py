"""Checks that installing Scorekeeper needs no compiler on other systems: python -m tools.wheels

It looks at the newest versions that fit, since pip takes those even if it must compile them.
"""

import re
import subprocess
import sys
import tomllib
from itertools import chain
from pathlib import Path

from packaging.markers import Marker
from packaging.tags import compatible_tags, cpython_tags
from packaging.utils import parse_wheel_filename

ROOT = Path(__file__).parents[1]
PYTHONS = ((3, 11), (3, 12), (3, 13), (3, 14))
#: Python's names for the system and its processor, and a pattern for the platform of a wheel that fits.
SYSTEMS = {
    "Windows on x64": ("Windows", "win32", "AMD64", "win_amd64"),
    "Windows on ARM": ("Windows", "win32", "ARM64", "win_arm64"),
    "macOS on Intel": ("Darwin", "darwin", "x86_64", "macosx_.*(x86_64|universal2)"),
    "macOS on ARM": ("Darwin", "darwin", "arm64", "macosx_.*(arm64|universal2)"),
    "Alpine on x64": ("Linux", "linux", "x86_64", "musllinux_.*x86_64"),
    "Alpine on ARM": ("Linux", "linux", "aarch64", "musllinux_.*aarch64"),
    "Debian on x64": ("Linux", "linux", "x86_64", "manylinux.*x86_64"),
    "Debian on ARM": ("Linux", "linux", "aarch64", "manylinux.*aarch64"),
}


def resolve() -> list[dict]:
    """Return what any system would install, with each package's wheels, as a pylock.toml lists it."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet", "--universal"]
    options = ["--format=pylock.toml", "--python-version={}.{}".format(*PYTHONS[0])]
    lock = subprocess.run(command + options, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True)
    return tomllib.loads(lock.stdout)["packages"]


def needs_compiler(package: dict, system: str, python: tuple[int, int]) -> bool:
    name, platform, machine, pattern = SYSTEMS[system]
    environment = {
        "os_name": "nt" if name == "Windows" else "posix",
        "platform_system": name,
        "sys_platform": platform,
        "platform_machine": machine,
        "python_version": "{}.{}".format(*python),
        "python_full_version": "{}.{}.0".format(*python),
    }
    if "marker" in package and not Marker(package["marker"]).evaluate(environment):
        return False
    files = [wheel.get("name") or wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", ())]
    offered = {tag for file in files for tag in parse_wheel_filename(file)[3]}
    platforms = ["any", *(tag.platform for tag in offered if re.fullmatch(pattern, tag.platform))]
    usable = chain(cpython_tags(python, platforms=platforms), compatible_tags(python, platforms=platforms))
    return offered.isdisjoint(usable)


def main() -> None:
    packages = resolve()
    faults = [
        f"{package['name']} {package['version']} has no wheel for {system} and Python {', '.join(pythons)}"
        for package in packages
        for system in SYSTEMS
        if (pythons := ["{}.{}".format(*each) for each in PYTHONS if needs_compiler(package, system, each)])
    ]
    if faults:
        sys.exit("\n".join(faults))
    print(f"All {len(packages)} libraries have wheels for {', '.join(SYSTEMS)}.")


if __name__ == "__main__":
    main()
