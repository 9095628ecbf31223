"""A note's Markdown as HTML, for the window and the web page alike. Nothing in it is live or loads anything."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

EM = 40  # the units of a formula's drawing to one em
FORMULA_SCALE = 1.15  # brings the small letters of the formulas' font up to those of Inter
LONGEST_FORMULA = 2000  # letters
LARGEST_FORMULA = 100  # em, either way
MACROS = re.compile(r"\\(def|let|(re)?new(command|environment))(?![a-zA-Z])")  # a few lines can expand without end
PLAIN_COLOUR = re.compile(r"#?\w+")


@dataclass(frozen=True)
class Formula:
    """A typeset formula. Lengths are in em, and the drawing's ink is `currentColor`."""

    svg: str
    width: float
    ascent: float
    descent: float


# Gives the HTML of a formula from its TeX and whether it is displayed, or None to show its source.
Typesetter = Callable[[str, bool], str | None]


@lru_cache(512)
def typeset(tex: str, displayed: bool) -> Formula | None:
    """None for a formula that cannot be set. The first call imports ziamath, which takes about 0.3 s."""
    if len(tex) > LONGEST_FORMULA or MACROS.search(tex):
        return None
    import ziamath

    ziamath.config.svg2, ziamath.config.precision = False, 1  # Qt does not draw SVG 2's symbols
    try:
        math = ziamath.Latex(tex, size=EM, inline=not displayed)
        drawing = math.svgxml()
    except Exception:  # ziamath has no error of its own: bad TeX raises whatever it runs into
        return None
    if any(re.match(r"\\[a-zA-Z]", name.text or "") for name in math.mathml.iter("mi")):
        return None  # an unknown command, which would be set as its letters
    _, top, width, height = (float(length) / EM for length in drawing.attrib["viewBox"].split())
    if not (0 < width < LARGEST_FORMULA and 0 < height < LARGEST_FORMULA):
        return None
    for shape in drawing.iter():
        for paint in {"fill", "stroke"} & set(shape.attrib):
            if shape.attrib[paint] == "black" or not PLAIN_COLOUR.fullmatch(shape.attrib[paint]):
                shape.set(paint, "currentColor")
    drawing.attrib = {"viewBox": drawing.attrib["viewBox"], "fill": "currentColor"}
    return Formula(ElementTree.tostring(drawing, encoding="unicode"), width, -top, height + top)


def _formula(renderer: Any, tokens: Any, at: int, options: Any, env: Any) -> str:
    token = tokens[at]
    tex, displayed = token.content.strip(), token.markup == "$$"
    html = env["typesetter"](tex, displayed) or f"<code>{escape(token.markup + tex + token.markup)}</code>"
    if not displayed:
        return html
    # A paragraph ends where the next begins, so one in the middle of the text only has to open another after itself.
    return f'<p class="formula" align="center">{html}</p>' + ("" if token.block else "<p>")


def _text(renderer: Any, tokens: Any, at: int, options: Any, env: Any) -> str:
    return escape(tokens[at].content).replace("k-me", env["unbroken"])


def _link_end(renderer: Any, tokens: Any, at: int, options: Any, env: Any) -> str:
    """A link cannot be followed, so its address is written out."""
    link = next(token for token in reversed(tokens[:at]) if token.type == "link_open")
    return "" if link.markup == "autolink" else f" ({escape(link.attrs['href'])})"


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath.index import dollarmath_plugin, math_inline_dollar

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # Pandoc's rule, which leaves prices alone: no space just inside the dollars, and no digit just outside.
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, allow_blank_lines=False)
    double = math_inline_dollar(allow_double=True)
    parser.inline.ruler.before(
        "math_inline",
        "math_double",
        lambda state, silent: state.src.startswith("$$", state.pos) and double(state, silent),
    )
    for kind in "math_inline", "math_inline_double", "math_block":
        parser.add_render_rule(kind, _formula)
    parser.add_render_rule("text", _text)
    parser.add_render_rule("image", lambda renderer, tokens, at, *_: escape(tokens[at].content))
    parser.add_render_rule("link_open", lambda *_: "")
    parser.add_render_rule("link_close", _link_end)
    return parser


def note_html(note: str, typesetter: Typesetter, *, unbroken: str) -> str:
    """Raw HTML shows as it was typed, and a picture as its description.

    `unbroken` is the HTML for "k-me" in prose that keeps k-means and k-medians on one line.
    """
    return str(_parser().render(note, {"typesetter": typesetter, "unbroken": unbroken})).replace("<p></p>", "")
