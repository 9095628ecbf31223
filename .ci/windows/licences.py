"""The licences of everything that the installer carries, as one text."""

import re
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from fontTools.ttLib import TTFont
from runtime import PROJECT, SITE, interpreter

COMMON = Path("/usr/share/common-licenses")
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
NOT_SHIPPED = re.compile(r"(ca-certificates|packaging|setuptools|tk|tzdata|ucrt|wheel)-|.*\.(docx|rtf)$", re.IGNORECASE)
QT = """Qt and Qt for Python are used under the GNU Lesser General Public License, version 3, which follows with the
General Public License that it builds on. They are unchanged, and lie in kmeans-runtime\\Lib\\site-packages, where you
may replace them. Their source is at https://download.qt.io/official_releases/ and the notices of the libraries within
them are at https://doc.qt.io/qt-6/licenses-used-in-qt.html"""


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _font_notices(path: Path) -> str:
    """The copyright and the licence, which a typeface holds as its names 0 and 13."""
    names = TTFont(path)["name"]
    return "\n\n".join(filter(None, map(names.getDebugName, (0, 13))))


def _sections(python: Path) -> Iterator[tuple[str, str]]:
    yield "Qt", "\n\n".join([QT, _read(COMMON / "LGPL-3"), _read(COMMON / "GPL-3")])
    yield "NSIS, which made the installer", _read(Path("/usr/share/doc/nsis/copyright"))
    conda = interpreter() / "licences"  # pip's is for the launcher in kmeans-cli.exe
    for path in sorted(conda.rglob("*")):
        if path.is_file() and not NOT_SHIPPED.match(name := path.relative_to(conda).as_posix()):
            yield name, _read(path)
    for package in sorted(distributions(path=[str(python / SITE)]), key=lambda package: package.name.lower()):
        about, title = package.metadata, f"{package.name} {package.version}"
        if package.name != PROJECT["name"]:
            fields = "License-Expression", "License", "Author", "Author-email", "Home-page", "Project-URL"
            yield title, "\n".join(f"{field}: {value}" for field in fields for value in about.get_all(field, ()))
        for file in package.files or ():
            path = Path(file.locate())
            if not path.is_file():
                continue
            if LICENCE_FILE.search(str(file)) and file.suffix != ".py":
                yield f"{title}: {file}", _read(path)
            elif file.suffix == ".ttf":
                yield f"{title}: {file}", _font_notices(path)


def licences(python: Path) -> str:
    rule = "=" * 79
    return "\n\n".join(f"{rule}\n{title}\n{rule}\n\n{text.strip()}" for title, text in _sections(python)) + "\n"
