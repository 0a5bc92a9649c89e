import segno
from markupsafe import Markup


def qr_code(url: str) -> Markup:
    """Black on white in both themes: not every camera reads a code inverted."""
    code = segno.make(url, error="m", micro=False)
    return Markup(
        code.svg_inline(border=3, dark="#000", light="#fff", omitsize=True, svgclass=None, lineclass=None)
    )
