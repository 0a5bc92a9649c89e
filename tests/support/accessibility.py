"""What every screen must satisfy for everyone at the table."""

from axe_playwright_python.sync_playwright import Axe

_AXE = Axe().axe_script
_WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
#: The themes differ only in colour, so one of them needs only the rules about that.
_RULES = {"dark": ["color-contrast", "link-in-text-block"], "light": _WCAG}
# Describing and sending all that passed would take longer than the check.
_BREACHES = """async runOnly => {
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], selectors: false });
  return violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map(n => `${id}: ${n.html.slice(0, 120)}`));
}"""
_SMALL_TARGETS = """() => [...document.querySelectorAll('a, button, input, select, textarea, summary')]
  .filter(e => e.checkVisibility({visibilityProperty: true}) && !e.closest('.spoken'))
  .map(e => e.matches('[type=radio], [type=checkbox]') ? e.closest('label') ?? e : e)
  .filter(e => { const box = e.getBoundingClientRect(); return Math.min(box.width, box.height) < 43.5 })
  .map(e => e.outerHTML.slice(0, 120))"""
_OVERFLOWING = """width => [...document.querySelectorAll('body *')]
  .filter(e => e.checkVisibility() && !e.parentElement.closest('.scrolls, svg, .spoken, [aria-hidden=true]'))
  .filter(e => { const box = e.getBoundingClientRect(); return box.right > width + 1 || box.left < -1 })
  .map(e => e.outerHTML.slice(0, 120))
  .concat(document.documentElement.scrollWidth > width ? ['the page'] : [])"""
_SPILLING = """() => [...document.querySelectorAll('a, button, label, summary')]
  .filter(e => e.checkVisibility() && !e.closest('svg, .spoken') && getComputedStyle(e).display != 'inline')
  .filter(e => e.scrollWidth > e.clientWidth + 2)
  .map(e => 'text spills from ' + e.outerHTML.slice(0, 120))"""
_BEYOND = f"""([width, text]) => {{
  document.documentElement.style.fontSize = text;
  const beyond = [...({_OVERFLOWING})(width), ...({_SPILLING})()];
  document.documentElement.style.fontSize = "";
  return beyond;
}}"""


def faults(page):
    """Breaches of WCAG 2.2 AA in either theme, small targets, and overflow at 320 px or with 200% text."""
    found, size = [], page.viewport_size
    # At the page's full height, so that nothing is half scrolled behind the tabs.
    page.set_viewport_size({**size, "height": page.evaluate("document.documentElement.scrollHeight")})
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE)
    for scheme, rules in _RULES.items():
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        found += [f"{scheme}: {breach}" for breach in page.evaluate(_BREACHES, rules)]
    page.set_viewport_size(size)
    return found + misfits(page)


def misfits(page):
    """The faults that depend on how long the words are."""
    size = page.viewport_size
    found = [f"under 44 px: {target}" for target in page.evaluate(_SMALL_TARGETS)[:5]]
    for width, text in ((320, "100%"), (390, "200%")):
        page.set_viewport_size({"width": width, "height": size["height"]})
        beyond = page.evaluate(_BEYOND, [width, text])
        found += [f"overflows at {width} px with {text} text: {element}" for element in beyond[:5]]
    page.set_viewport_size(size)
    return found
