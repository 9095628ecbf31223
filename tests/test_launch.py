import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kmeans_gui import launch, system_libraries

CHECKOUT = Path(__file__).parents[1]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings its libraries and has a display")

# The real launcher and Qt, with the least application that can stand behind them.
LAUNCH = """
import sys, types
from PySide6.QtCore import QTimer, qWarning
from PySide6.QtWidgets import QApplication
from kmeans_gui.launch import main

def run(path):
    application = QApplication([])
    qWarning("early")
    print(repr(path and path.name))
    QTimer.singleShot(0, lambda: application.exit(7))
    return application.exec()

sys.modules["kmeans_gui.ui.shell.app"] = types.SimpleNamespace(run=run)
sys.exit(main())
"""


def python(*words, cwd=CHECKOUT, **variables):
    kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    return subprocess.run(
        [sys.executable, *words], cwd=cwd, env=kept | variables, capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize(("words", "given"), [([], "None"), (["my table.csv"], "'my table.csv'")])
def test_the_file_and_the_exit_status_pass_through(words, given):
    done = python("-c", LAUNCH, *words, QT_QPA_PLATFORM="offscreen")
    assert (done.returncode, done.stdout.strip()) == (7, given)
    assert sys.platform != "linux" or "early" in done.stderr


@linux_only
@pytest.mark.parametrize(("platform", "cause"), [("xcb", "there is no display"), ("none", "Unset QT_QPA_PLATFORM")])
def test_qt_does_not_abort_without_a_display(platform, cause):
    done = python("-c", LAUNCH, QT_QPA_PLATFORM=platform)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert cause in line or (system_libraries.missing_libraries() and "apt-get install" in line)


@linux_only
def test_missing_libraries_are_named_with_their_packages(monkeypatch, capsys):
    monkeypatch.setattr(system_libraries, "_loads", lambda name: name not in ("libEGL.so.1", "libxcb-cursor.so.0"))
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    monkeypatch.setattr(sys, "argv", ["kmeans-gui"])
    assert launch.main() == 1
    assert capsys.readouterr().err.endswith("apt-get install libegl1 libxcb-cursor0\n")


@pytest.mark.parametrize(("option", "words"), [("--help", "[FILE]"), ("--version", "K-Means Lab")])
def test_help_and_version_need_nothing_installed(option, words):
    done = python("-S", "main.py", option)
    assert done.returncode == 0 and words in done.stdout


@linux_only
@pytest.mark.parametrize("option", ["--help", "--version"])
def test_a_full_standard_output_is_one_line(option):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, CHECKOUT / "main.py", option], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and done.stderr.count(b"\n") == 1 and b"No space" in done.stderr


def test_resources_are_found_in_a_checkout_that_is_not_installed(tmp_path):
    for folder in "kmeans_gui", "resources":
        shutil.copytree(CHECKOUT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    code = "from importlib.resources import files; print(files('kmeans_gui.resources') / 'icons' / 'app.svg')"
    found = python("-S", "-c", code, cwd=tmp_path).stdout.strip()
    assert Path(found).samefile(tmp_path / "resources" / "icons" / "app.svg")
