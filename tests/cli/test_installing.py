"""Installs without a network: the dependencies are the ones that the tests run with."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support.processes import ROOT, SERVE, Process, environment

PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation")
SHIPPED = ("scorekeeper", "templates", "static", "migrations")


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    for name in SHIPPED:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    (folder / "scorekeeper" / "translations").mkdir(exist_ok=True)
    (folder / "scorekeeper" / "translations" / "de.po").write_text(
        'msgid "Join your family"\nmsgstr "Aus dem Katalog"\n'
    )
    return folder


def wheel(source):
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", source.parent, source], check=True)
    return next(source.parent.glob("scorekeeper-*.whl"))


def git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Everything"]):
        subprocess.run(["git", *step], cwd=source, check=True)
    return f"git+{source.as_uri()}"


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in found}


@pytest.mark.slow
@pytest.mark.parametrize("packed", [wheel, git_url])
def test_installed_it_runs_from_any_folder(source, tmp_path, packed):
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    subprocess.run([*PIP, "install", *OFFLINE, "--no-compile", "--target", site, packed(source)], check=True)
    assert files_in(source / "scorekeeper") <= files_in(site / "scorekeeper")
    for name in SHIPPED[1:]:
        assert files_in(source / name) == files_in(site / "scorekeeper" / name)
        shutil.rmtree(source / name)

    elsewhere.mkdir()
    command = (shutil.which("scorekeeper", path=site / "bin"), *SERVE[3:])
    with Process(environment(tmp_path / "data", PYTHONPATH=str(site)), command, elsewhere) as server:
        page = server.client().call("GET", "/", headers={"Accept-Language": "de"})
        assert "Aus dem Katalog" in page.text
        linked = re.findall(r'(?:href|src)="(/(?:assets|static)/[^"]+)"', page.text)
        assert len(linked) >= 3
        assert {server.client().call("GET", path).status for path in linked} == {200}
    assert not list(elsewhere.iterdir())
