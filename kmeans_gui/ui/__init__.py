"""The window."""

import PySide6.QtCore  # noqa: F401  (pyqtgraph binds to whichever Qt was imported before it)
