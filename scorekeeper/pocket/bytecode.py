"""Runs in Pyodide during the build, since only the phone's own Python can make bytecode for it."""

import marshal
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from tempfile import mkdtemp

#: The flag for bytecode that is not compared with a source, and room for the hash that it would have.
_HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def compile_what_starts(standard_library: Path) -> None:
    """Start the app, and replace the source of each module that it loaded by bytecode.

    The few modules that are loaded later stay as source, which the phone compiles when it needs them.
    """
    sys.dont_write_bytecode, sys.pycache_prefix = False, "/tmp/bytecode"
    import_module("scorekeeper.pocket.phone").Phone(Path(mkdtemp()), "https://pocket.test/app/", "de")
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and spec.origin and spec.origin.endswith(".py"):
            archive = getattr(spec.loader, "archive", None)
            source = (
                standard_library / Path(spec.origin).relative_to(archive) if archive else Path(spec.origin)
            )
            if not (source.exists() or source.with_suffix(".pyc").exists()):
                raise ModuleNotFoundError(f"{spec.name} is needed, but is left out of the build")
            # A module can be listed twice, and Alembic reads migrations as source.
            if source.exists() and "migrations" not in source.parts and hasattr(spec.loader, "get_code"):
                code = spec.loader.get_code(spec.name)
                source.with_suffix(".pyc").write_bytes(_HEADER + marshal.dumps(code))
                source.unlink()
