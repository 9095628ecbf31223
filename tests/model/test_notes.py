"""A note's Markdown and TeX as HTML."""

from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from kmeans_gui.model.session.notes import note_html, typeset


def formulas(note):
    found = []
    note_html(note, lambda *source: found.append(source), unbroken="k-me")
    return found


def parsed(note):
    tags, words, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), words.append
    parser.feed(note_html(note, lambda *_: None, unbroken="k\u2011me"))
    return tags, "".join(words).strip()


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("The mean $\\mu_j$ of $a*b*c$.", [("\\mu_j", False), ("a*b*c", False)]),
        ("$$\na\n- b\n$$", [("a\n- b", True)]),
        ("So\n$$\nx^2\n$$\nfalls, as $$ y $$ does.", [("x^2", True), ("y", True)]),
        ("For $5, $k$ is 3.", [("k", False)]),
        ("`$x$` and \\$y\\$\n\n```\n$z$\n```", []),
    ],
)
def test_formulas_are_found(note, expected):
    assert formulas(note) == expected


@pytest.mark.parametrize("note", ["$5 and $10", "$5-$10", "5$ or 10$", "From $1,000 to $2,000."])
def test_prices_stay_text(note):
    assert not formulas(note) and parsed(note) == ({"p"}, note)


def test_nothing_in_a_note_is_live():
    tags, words = parsed('<script>a()</script> <img src="x.png"> ![plot](y.png) [book](https://example.org/?a&b) $<b>$')
    assert tags == {"p", "code"}
    assert words == '<script>a()</script> <img src="x.png"> plot book (https://example.org/?a&b) $<b>$'


def test_code_is_kept_as_typed():
    assert parsed("k-means\n\n```\nif a < b:\n    k-means\n```") == (
        {"p", "pre", "code"},
        "k\u2011means\nif a < b:\n    k-means",
    )


@pytest.mark.parametrize("tex", ["\\frac{a", "x^", "\\nosuch{x}", "\\def\\a{\\a\\a}\\a", "x\\hspace{9999em}y", ""])
def test_a_bad_formula_is_not_set(tex):
    assert typeset(tex, False) is None


def test_a_formula_knows_its_baseline_and_takes_the_colour_of_the_text():
    letter, fraction = typeset("x", False), typeset("\\frac{a}{b}", True)
    assert letter.descent < 0.1 < 0.4 < letter.ascent < 0.6 and fraction.descent > 0.5 and fraction.ascent > 1
    for formula in fraction, typeset("\\color{url(other.svg)}{y}", False):
        assert {shape.get("fill") for shape in ElementTree.fromstring(formula.svg).iter()} == {"currentColor"}
