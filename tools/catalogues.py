"""Brings the catalogues up to date with the source: python -m tools.catalogues"""

import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.pofile import read_po, write_po

from scorekeeper.i18n.translate import FOLDER, LANGUAGES

ROOT = Path(__file__).parent.parent
TRANSLATED = [code for code in LANGUAGES if code != "en"]
#: Folder, files, extractor and its options. A template that cannot be read must not pass for an empty one.
_SOURCES = [
    ("scorekeeper", "*.py", "python", {}),
    ("templates", "*.html", "jinja2.ext:babel_extract", {"trimmed": "true", "silent": "false"}),
]
_MARKERS = DEFAULT_KEYWORDS | {"Nn_": (1, 2)}
#: Babel's own header has dates, which would change the files on every run.
_HEADER = r"""# {name}. Model-made, and not reviewed by native speakers. See docs/languages.md.
msgid ""
msgstr ""
"Language: {code}\n"
"Plural-Forms: {plurals}\n"
"Content-Type: text/plain; charset=utf-8\n"

"""


def marked(root: Path = ROOT) -> Iterator[Message]:
    """Each use of a string that is marked for translation."""
    for folder, pattern, method, options in _SOURCES:
        for path in sorted((root / folder).rglob(pattern)):
            place = [(path.relative_to(root).as_posix(), None)]
            found = extract_from_file(
                method,
                path,
                _MARKERS,
                comment_tags=["Translators:"],
                options=options,
                strip_comment_tags=True,
            )
            for _, text, comments, context in found:
                yield Message(text, locations=place, auto_comments=comments, context=context)


def read(code: str, folder: Path = FOLDER) -> Catalog:
    path = folder / f"{code}.po"
    return read_po(BytesIO(path.read_bytes() if path.exists() else b""), code, abort_invalid=True)


def updated(old: Catalog, uses: list[Message]) -> Catalog:
    """Every string in use, with its translation if it has one. Nothing is guessed from a similar string."""
    new = Catalog(old.locale)
    # The file's own plural rule stands: Babel's has a further form for millions in French and Spanish.
    new.mime_headers = old.mime_headers
    for use in uses:
        message = use.clone()
        message.string = ("",) * new.num_plurals if use.pluralizable else ""
        if (known := old.get(use.id, use.context)) and known.id == use.id:
            message.string, message.user_comments = known.string, known.user_comments
            message.flags |= known.flags & {"fuzzy"}
        new[use.id] = message
    return new


def write(catalogue: Catalog, folder: Path = FOLDER) -> None:
    code, entries = str(catalogue.locale), BytesIO()
    write_po(entries, catalogue, width=110, omit_header=True, include_lineno=False)
    header = _HEADER.format(name=LANGUAGES[code], code=code, plurals=catalogue.plural_forms)
    (folder / f"{code}.po").write_bytes(header.encode() + entries.getvalue().rstrip() + b"\n")


def forms(text: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


def unfinished(catalogue: Catalog) -> list[Message]:
    return [
        message
        for message in catalogue
        if message.id and (message.fuzzy or not all(form.strip() for form in forms(message.string)))
    ]


def main() -> int:
    uses, left = list(marked()), 0
    for code in TRANSLATED:
        catalogue = updated(read(code), uses)
        write(catalogue)
        waiting = unfinished(catalogue)
        left += len(waiting)
        print(f"{code}.po: {len(catalogue)} strings, {len(waiting)} to translate")
        for message in waiting[:20]:
            print(f"  {message.locations[0][0]}: {forms(message.id)[0]}")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
