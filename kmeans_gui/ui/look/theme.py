"""The light and dark looks: colours, fonts, icons and the style sheet."""

from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from kmeans_gui.model.session.legend import cluster_colour

RESOURCES = Path(str(files("kmeans_gui.resources")))
TEXT_SIZE = 13


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str
    surface: str
    raised: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_soft: str
    point: str
    warning: str
    warning_soft: str
    alert: str
    scale: float = 1.0  # of text and marks; larger when presenting
    shapes: bool = False  # clusters differ by shape as well as colour

    def cluster(self, index: int) -> QColor:
        return QColor(cluster_colour(index, dark=self.dark))

    def font(self, size: float = TEXT_SIZE, *, bold: bool = False) -> QFont:
        font = QFont("Inter")
        font.setPixelSize(round(size * self.scale))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        return font

    def px(self, length: float) -> int:
        return round(length * self.scale)


LIGHT = Theme(
    dark=False,
    window="#EEF1F5",
    surface="#FFFFFF",
    raised="#F4F6F9",
    border="#D8DEE6",
    text="#1B2330",
    muted="#5C6778",
    faint="#A3ACBA",
    accent="#3560DB",
    accent_soft="#E4EBFD",
    point="#77839A",
    warning="#7A4B00",
    warning_soft="#FFF3D9",
    alert="#D61F3C",
)
DARK = Theme(
    dark=True,
    window="#0F1217",
    surface="#191D25",
    raised="#232933",
    border="#333B48",
    text="#E6EAF0",
    muted="#9BA6B6",
    faint="#5F6A7A",
    accent="#4C78F0",
    accent_soft="#25345A",
    point="#8E9AAF",
    warning="#F5CD82",
    warning_soft="#3A2F17",
    alert="#FF6B81",
)


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def mixed(base: str, other: str, share: float) -> QColor:
    pairs = zip(QColor(base).getRgb(), QColor(other).getRgb(), strict=True)  # type: ignore[call-overload]
    return QColor(*(round(a + (b - a) * share) for a, b in pairs))


def ink_on(colour: QColor) -> QColor:
    """Black or white, whichever reads better on `colour`."""
    luma = 0.299 * colour.redF() + 0.587 * colour.greenF() + 0.114 * colour.blueF()
    return QColor("#11151C" if luma > 0.6 else "#FFFFFF")


@cache
def _icon(name: str, colour: str, disabled: str) -> QIcon:
    result, pixmap = QIcon(), QPixmap(54, 54)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(str(RESOURCES / "icons" / f"{name}.svg")).render(painter, QRectF(pixmap.rect()))
    for mode, tint in (QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled):
        with QPainter(tinted := pixmap.copy()) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(tinted.rect(), QColor(tint))
        result.addPixmap(tinted, mode)
    return result


def set_icon(target: QAction | QAbstractButton, name: str, theme: Theme) -> None:
    """The name is remembered, so that `retint` can follow a change of theme."""
    target.setProperty("icon_name", name)
    on_accent = target.property("role") == "primary"
    target.setIcon(_icon(name, "#FFFFFF" if on_accent else theme.text, theme.faint))


def retint(root: QObject, theme: Theme) -> None:
    targets: list[QAction | QAbstractButton] = [*root.findChildren(QAction), *root.findChildren(QAbstractButton)]
    for target in targets:
        if name := target.property("icon_name"):
            set_icon(target, name, theme)


@cache
def _load_fonts() -> None:
    for path in (RESOURCES / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.raised), QColor(theme.surface))
    colours = {
        theme.surface: (role.Window, role.Base),
        theme.raised: (role.AlternateBase, role.Button, role.ToolTipBase),
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
        theme.muted: (role.PlaceholderText,),
        theme.accent: (role.Link, role.Accent),
        theme.accent_soft: (role.Highlight,),
    }
    for colour, roles in colours.items():
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in role.WindowText, role.Text, role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(theme.faint))
    return palette


def _style_sheet(theme: Theme) -> str:
    sizes = {f"px{size}": f"{theme.px(size)}px" for size in (11, 12, TEXT_SIZE, 14, 16, 18)}
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    return sheet.substitute(asdict(theme), icons=(RESOURCES / "icons" / "controls").as_posix(), **sizes)


def dress(widget: QWidget, theme: Theme) -> None:
    """Give one widget and its children a look apart from the program's."""
    widget.setFont(theme.font())
    # Under a style sheet, a widget's palette does not reach its children.
    widget.setStyleSheet(f"QWidget {{ color: {theme.text}; background-color: {theme.surface}; }}{_style_sheet(theme)}")


def apply_theme(theme: Theme, *, style_sheet: bool = True) -> None:
    """Widgets are built much sooner before there is a style sheet, as each new parent would restyle them."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if app.property("theme") == (look := f"{theme.dark} {theme.scale}"):
        return
    if app.property("theme") is None:
        app.setStyle("Fusion")
    app.setProperty("theme", look * style_sheet)
    _load_fonts()
    app.setFont(theme.font())
    app.setPalette(_palette(theme))
    if not style_sheet:
        return
    app.setStyleSheet("")  # replacing one sheet by another restyles each widget once for each of its ancestors
    app.setStyleSheet(_style_sheet(theme))
    # A first style sheet brings back the platform's fonts for menus and tables.
    if app.font("QMenu") != app.font():  # type: ignore[call-overload]
        app.setFont(theme.font())
