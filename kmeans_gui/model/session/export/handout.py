"""A lesson or a run as one web page, which replays recorded pictures and sentences and asks nothing of the network."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import Any, NamedTuple

from kmeans_gui.model.session.export.film import Album, Film
from kmeans_gui.model.session.notes import FORMULA_SCALE, note_html, typeset


class Stop(NamedTuple):
    """What the transport says at one position of a playback."""

    position: int
    heading: str
    sentence: str
    reading: str
    height: float  # of the curve along the scrubber


@dataclass
class Recording:
    """One scene: a film of each subject, and the stops that they share. A still scene has none."""

    title: str = ""
    films: list[Film] = field(default_factory=list)
    stops: list[Stop] = field(default_factory=list)  # the first is where the page opens

    def for_player(self) -> dict[str, Any]:
        films = [{"letterings": list(film.letterings), "shots": film.shots} for film in self.films]
        opening = next(iter(self.films[0].shots))
        return {"films": films, "stops": [stop._asdict() for stop in sorted(self.stops)], "opening": opening}


@dataclass(frozen=True)
class Slide:
    title: str
    note: str  # Markdown, as is the answer
    answer: str
    recordings: Sequence[Recording]  # several stand in rows of two
    asked: Sequence[Recording] = ()  # stand in their place until the answer is opened


def _inline_formula(tex: str, displayed: bool) -> str | None:
    if (formula := typeset(tex, displayed)) is None:
        return None
    style = f"width:{formula.width * FORMULA_SCALE:.3f}em;vertical-align:{-formula.descent * FORMULA_SCALE:.3f}em"
    drawing = formula.svg.replace("<svg", f'<svg role="img" aria-label="{escape(tex)}" style="{style}"', 1)
    return drawing if displayed else f'<span class="unbroken">{drawing}&NoBreak;</span>'  # from a comma after it


def handout_page(title: str, slides: Sequence[Slide], album: Album) -> str:
    import jinja2

    # These are in the page itself, where they show even without scripts, and the player takes them from there.
    openings = {film.opening for slide in slides for one in (*slide.asked, *slide.recordings) for film in one.films}
    folder = files("kmeans_gui.resources") / "handout"
    page, style, script = ((folder / name).read_text("utf-8") for name in ("page.html", "page.css", "player.js"))
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(page).render(
        title=title,
        slides=slides,
        album=album,
        later_pictures={at: url for at, url in enumerate(album.pictures) if at not in openings},
        style=style,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        note_html=lambda note: note_html(note, _inline_formula, unbroken='<span class="unbroken">k-me</span>'),
    )
