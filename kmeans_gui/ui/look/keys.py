"""Keys as each platform has and names them. They are written as on Windows and Linux; Qt makes Ctrl a Mac's ⌘."""

import re
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)  # a Mac's key marked "delete" is Backspace to Qt
# A Mac keeps the function keys for itself.
_MAC_SHORTCUTS = {"F11": "Ctrl+Meta+F", "F1": "Ctrl+?", "Del": "Backspace", "Shift+Del": "Shift+Backspace"}
_MAC_NAMES = {
    **{"Ctrl+": "⌘", "Ctrl": "⌘", "Shift+": "⇧", "Enter": "Return", "F2": "fn F2", "F11": "⌃⌘F"},
    **{"Home": "fn ←", "End": "fn →", "Page Up": "fn ↑", "Page Down": "fn ↓"},
}


def shortcuts(keys: str) -> list[QKeySequence]:
    """`keys` are alternatives, with "; " between them."""
    own = _MAC_SHORTCUTS if sys.platform == "darwin" else {}
    return [QKeySequence(one) for one in dict.fromkeys(own.get(key, key) for key in keys.split("; ") if key)]


def with_key_names(words: str) -> str:
    """The program's own `words`, with the keys in them called what this platform calls them."""
    if sys.platform != "darwin":
        return words
    return re.sub(rf"\b({'|'.join(map(re.escape, _MAC_NAMES))})\b", lambda key: _MAC_NAMES[key[0]], words)
