"""`scorekeeper pocket`."""

import json
import lzma
import re

from scorekeeper.pocket.bundle import libraries


def test_a_phone_downloads_at_most_15_mb_and_none_of_it_is_compiled_for_this_computer(build):
    assert sum(path.stat().st_size for path in build.rglob("*") if path.is_file()) <= 11_000_000
    sizes = lzma.decompress((build / "runtime/app.bundle.xz").read_bytes()).partition(b"\n")[0]
    names = [name for name, _ in json.loads(sizes)]
    assert "scorekeeper/app.pyc" in names
    assert [name for name in names if name.endswith((".so", ".pyd", ".dylib")) or "__pycache__" in name] == []


def test_each_library_comes_with_its_licence(build):
    sections = (build / "licences.txt").read_text("utf-8").split("=" * 79 + "\n")
    terms = {re.split(r"\s", section)[0]: section.partition("\n")[2].strip() for section in sections}
    names = {library.name for library in libraries()}
    assert {"Flask", "Jinja2", "SQLAlchemy"} <= names
    assert [name for name in {*names, "Pyodide", "htmx"} if not terms.get(name)] == []


def test_a_runtime_with_another_hash_is_refused(run_command, tmp_path):
    (tmp_path / "pyodide.tgz").write_bytes(b"something else")
    outcome = run_command("pocket", tmp_path / "site", "--runtime", tmp_path / "pyodide.tgz")
    assert "its SHA-256 differs" in outcome.error
    assert not (tmp_path / "site").exists()


def test_a_missing_tool_is_named_in_one_sentence(run_command, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = run_command("pocket", tmp_path / "site")
    assert outcome.error == "Building the pocket edition needs node, which comes with Node.js 18 or newer."


def test_a_folder_with_other_files_is_left_alone(run_command, tmp_path):
    (tmp_path / "index.html").write_text("Mine")
    assert "holds other files" in run_command("pocket", tmp_path).error
    assert (tmp_path / "index.html").read_text() == "Mine"
