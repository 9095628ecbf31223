"""What only Windows does differently. `make test-windows` runs these under Wine."""

import ctypes
import os
import subprocess
import sys

import pytest

from kmeans_gui import launch
from kmeans_gui.model.files.atomic import WriteError, replacing

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def python(code):
    plain = {name: value for name, value in os.environ.items() if name not in ("PYTHONIOENCODING", "PYTHONUTF8")}
    return subprocess.run([sys.executable, "-c", code], env=plain, capture_output=True, timeout=300)


@pytest.fixture
def boxes(monkeypatch):
    """The texts of the message boxes that the system was asked to show."""
    shown = []
    monkeypatch.setattr(ctypes.windll.user32, "MessageBoxW", lambda owner, text, title, icon: shown.append(text))
    monkeypatch.setattr(launch.gc, "disable", lambda: None)
    return shown


@pytest.mark.parametrize(
    ("words", "missing", "cause"),
    [
        ([], "PySide6.QtWidgets", "PySide6.QtWidgets"),
        ([], "kmeans_gui.ui.shell.app", "kmeans_gui.ui.shell.app"),
        (["one.csv", "two.csv"], "nothing", "two.csv"),
    ],
)
def test_a_failed_start_with_no_console_shows_its_cause(boxes, monkeypatch, words, missing, cause):
    monkeypatch.setattr(sys, "argv", ["kmeans-gui", *words])
    monkeypatch.setitem(sys.modules, missing, None)
    monkeypatch.setattr(sys, "stderr", None)
    with pytest.raises((SystemExit, ImportError)):
        sys.exit(launch.main())
    (text,) = boxes
    assert cause in text


def test_a_file_that_another_program_holds_is_named_as_such(tmp_path):
    (path := tmp_path / "held.xlsx").write_bytes(b"old")
    with path.open("rb"), pytest.raises(WriteError, match="open in another program"), replacing(path) as file:
        file.write(b"new")
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


def test_redirected_output_keeps_every_alphabet():
    done = python("from kmeans_gui.terminal import answer, remark; answer('', 'Доход'); remark('年齢')")
    assert (done.stdout.decode().strip(), done.stderr.decode().strip()) == ("Доход", "年齢")


def test_tables_can_be_read_by_one_short_lived_thread_after_another():
    done = python(
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from kmeans_gui.model.files.reading import parse_table\n"
        "for _ in range(3):\n"
        "    with ThreadPoolExecutor(1) as pool:\n"
        "        print(pool.submit(parse_table, 'a,b\\n1,2\\n3,4\\n', 'pasted').result().n_rows)\n"
    )
    assert (done.returncode, done.stdout.split()) == (0, [b"2"] * 3)
