import gc
import logging

import numpy as np
import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication

from tests.ui.lab import Lab


@pytest.fixture(autouse=True)
def desktop(qtbot, tmp_path_factory, monkeypatch, caplog):
    """Settings and autosaves of its own for each test, which fails if a job logs an unexpected error."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_STATE_HOME", str(home))
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    gc.disable()  # as in the program: Qt's objects must not be collected on a worker thread
    yield home
    gc.collect(1)
    gc.enable()
    assert not [record.exc_text for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.fixture
def lab():
    driver = Lab()
    yield driver
    driver.close()


@pytest.fixture
def geyser(tmp_path):
    """Two groups in columns of very different units, behind a row counter."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(
        np.vstack([rng.normal((2, 54), (0.25, 5), (90, 2)), rng.normal((4.3, 80), (0.35, 5), (150, 2))])
    )
    path = tmp_path / "geyser.csv"
    path.write_text("rownames,length,wait\n" + "".join(f"{i},{a:.3f},{b:.0f}\n" for i, (a, b) in enumerate(rows, 1)))
    return path


@pytest.fixture
def shop(tmp_path):
    """A spreadsheet as people save it: three segments of 60, a gap in row 8, and an odd last row."""
    rng = np.random.default_rng(1)
    centres = {"Nord": (25, 20_000, 80), "Süd": (45, 90_000, 20), "West": (65, 40_000, 50)}
    lines = ["Kunden 2026;;;;", "", "Nr;Region;Alter;Einkommen €;Punkte"]
    for index in range(180):
        region = list(centres)[index % 3]
        age, income, points = rng.normal(centres[region], (2.5, 2500, 3))
        money = "n/a" if index == 7 else f"{income:,.2f}".translate(str.maketrans(",.", ".,"))
        lines.append(f"{index + 1:05d};{region};{age:.0f};{money};{points:.0f}")
    lines.append("00181;=1+1;103;41.000,00;52")
    path = tmp_path / "shop.csv"
    path.write_bytes("\r\n".join(lines).encode("cp1252"))
    return path
