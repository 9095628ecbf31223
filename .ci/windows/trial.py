"""Tries the installer in dist/ under Wine as a user would: installs, opens a workbook, saves, and uninstalls.

The window is the real one, on a virtual screen, and is driven by keys.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import openpyxl
from installer import INSTALLER
from PIL import ImageChops, ImageGrab
from runtime import WORK, remove, require
from wine import Wine

PATIENCE = 300  # seconds; it only ends a hang
CARET_WIDTH = 3  # pixels that may blink
PREFIX = WORK / "trial-wine"
FILES = PREFIX / "drive_c" / "my data"
WORKBOOK, SESSION = FILES / "customers.xlsx", FILES / "saved.kmeans"
SHORT_PATH = r"%USERPROFILE%\tools"
LONG_PATH = ";".join(f"{SHORT_PATH}{number}" for number in range(60))  # NSIS holds 1,024 characters
ASSOCIATION = r"HKCU\Software\Classes\.kmeans", r"HKCU\Software\Classes\KMeansLab.Session"
REGISTERED = *ASSOCIATION, r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\KMeansLab"


def check(claim: str, holds: object) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {claim}", flush=True)
    if not holds:
        sys.exit(1)


def eventually(condition: Callable[[], object]) -> bool:
    deadline = time.monotonic() + PATIENCE
    while not (met := bool(condition())) and time.monotonic() < deadline:
        time.sleep(0.5)
    return met


def on_c(path: Path) -> str:
    return "C:\\" + str(path.relative_to(PREFIX / "drive_c")).replace("/", "\\")


def found(pattern: str) -> list[Path]:
    """In the user's application data."""
    return sorted(PREFIX.glob(f"drive_c/users/*/AppData/{pattern}"))


def compiled() -> set[Path]:
    return set(found("**/*.nbc") + found("**/*.pyc"))


class Desktop(Wine):
    def output(self, *words: object) -> tuple[int, str]:
        program = self.start(*words, cwd=FILES)
        printed = program.communicate(timeout=6 * PATIENCE)[0]
        return program.returncode, printed.decode(errors="replace")

    def xdotool(self, *words: str) -> str:
        return subprocess.run(["xdotool", *words], env=self.environment, capture_output=True, text=True).stdout

    def shows(self, title: str) -> bool:
        """Also gives that window the keys, which Wine does not hand back after a dialog."""

        def active() -> bool:
            self.xdotool("search", "--onlyvisible", "--name", title, "windowactivate")
            return title in self.xdotool("getactivewindow", "getwindowname")

        return eventually(active)

    def wait_until_idle(self) -> None:
        """Until the picture on the screen has stopped changing, and so every result has arrived."""
        pictures = [ImageGrab.grab(xdisplay=self.environment["DISPLAY"])]

        def still() -> bool:
            time.sleep(3)
            pictures.append(ImageGrab.grab(xdisplay=self.environment["DISPLAY"]))
            changed = ImageChops.difference(pictures.pop(0), pictures[0]).getbbox()
            return not changed or changed[2] - changed[0] <= CARET_WIDTH

        eventually(still)
        pictures[0].save(WORK / "screen.png")

    def choose(self, path: Path) -> None:
        """In the dialog for files that has just opened."""
        self.wait_until_idle()
        self.xdotool("key", "Home", "shift+End", "type", "--delay", "50", on_c(path))
        self.xdotool("key", "Return")

    def close(self) -> None:
        self.wait_until_idle()
        self.xdotool("key", "alt+F4")
        check("the window closes", eventually(lambda: not self.xdotool("search", "--onlyvisible", "--name", "K-Means")))

    def user_path(self) -> str:
        return self.output("reg", "query", r"HKCU\Environment", "/v", "Path")[1].partition("REG_EXPAND_SZ")[2].strip()

    def set_path(self, path: str) -> None:
        self.output("reg", "add", r"HKCU\Environment", "/v", "Path", "/t", "REG_EXPAND_SZ", "/d", path, "/f")


@contextmanager
def desktop() -> Iterator[Desktop]:
    require(Xvfb="Debian's xvfb", xdotool="Debian's xdotool", openbox="Debian's openbox")
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        display = f":{server.stdout.readline().strip()}"
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        manager = subprocess.Popen(["openbox"], env=os.environ | {"DISPLAY": display}, **silent)
        try:
            with Desktop(PREFIX, display) as user:
                yield user
        finally:
            manager.terminate()
            server.terminate()


def write_workbook() -> None:
    """Three segments, in enough rows to be drawn and searched as large tables are."""
    rng, book = np.random.default_rng(0), openpyxl.Workbook()
    book.active.append(["Возраст", "Доход"])
    for centre in (25, 200), (45, 900), (65, 400):
        for row in rng.normal(centre, (2.5, 25), (1000, 2)).round(1).tolist():
            book.active.append(row)
    book.save(WORKBOOK)


def install(user: Desktop) -> None:
    user.set_path(LONG_PATH)
    began = time.monotonic()
    status, _ = user.output(INSTALLER, "/S")
    check(f"it installs without questions ({time.monotonic() - began:.0f} s)", status == 0)
    check("it is registered", not any(user.output("reg", "query", key)[0] for key in REGISTERED))
    check("a long PATH stays whole", user.user_path().startswith(f"{LONG_PATH};"))
    user.set_path(user.user_path().replace(LONG_PATH, SHORT_PATH))  # Wine itself cuts a long one short
    check("the licences are there", "LESSER GENERAL PUBLIC" in found("**/Licences.txt")[0].read_text(encoding="utf-8"))


def open_and_save(user: Desktop) -> None:
    (shortcut,) = found("**/Start Menu/Programs/K-Means Lab.lnk")
    user.start("start", on_c(shortcut), cwd=FILES)
    check("the Start menu's entry opens the window", user.shows("K-Means Lab"))
    user.wait_until_idle()
    user.xdotool("key", "ctrl+o")
    check("it asks for a file", user.shows("Open"))
    user.choose(WORKBOOK)
    check("a workbook opens", user.shows(WORKBOOK.stem))
    user.wait_until_idle()
    user.xdotool("key", "ctrl+s")
    check("it asks for a name", user.shows("Save"))
    user.choose(SESSION)
    check("the session is saved", eventually(SESSION.exists) and user.shows(SESSION.stem))
    check("installing over the running program is refused", user.output(INSTALLER, "/S")[0] and compiled())
    user.close()


def reopen(user: Desktop) -> None:
    for key in ASSOCIATION:  # Wine 8 heeds only the machine's associations, where Windows adds the user's
        user.output("reg", "copy", key, key.replace("HKCU", "HKLM"), "/s", "/f")
    program = user.start("start", "/wait", on_c(SESSION), cwd=FILES)
    check("a double click opens the session", user.shows(SESSION.stem))
    user.close()
    check(f"it exits with status {program.wait(PATIENCE)}", program.returncode == 0)

    status, printed = user.output("cmd", "/c", "kmeans-cli", SESSION.name, "--json")
    check("kmeans-cli is on the PATH, and finds the three segments", status == 0 and json.loads(printed)["k"] == 3)
    outputs = "--outliers", "3", "--out", "out.xlsx", "--report", "out.html"
    status, printed = user.output("cmd", "/c", "kmeans-cli", WORKBOOK.name, *outputs)
    check("it writes a workbook and a report, and prints Cyrillic", status == 0 and "Доход" in printed)


def uninstall(user: Desktop) -> None:
    (uninstaller,) = found("**/Uninstall.exe")
    (own := uninstaller.with_name("my notes.txt")).touch()
    user.output(on_c(uninstaller), "/S")  # it goes on in a copy of itself
    check("uninstalling removes the program", eventually(lambda: list(own.parent.iterdir()) == [own]))
    check("and its entries", all(user.output("reg", "query", key)[0] for key in REGISTERED) and not found("**/K-*.lnk"))
    check("the PATH is as it was", user.user_path() == SHORT_PATH)
    check("the user's files stay", own.exists() and SESSION.exists() and found("**/kmeans-lab.ini"))


def main() -> None:
    if not INSTALLER.exists():
        sys.exit(f"There is no {INSTALLER}. Run `make installer`.")
    for earlier in found("**/kmeans-lab") + found("Local/Programs"):
        remove(earlier)
    with desktop() as user:
        remove(FILES)
        FILES.mkdir()
        write_workbook()
        install(user)
        installed = compiled()
        open_and_save(user)
        reopen(user)
        late = sorted(path.name for path in compiled() - installed)
        check(f"nothing was left to compile after installing {late or ''}", not late)
        check("no error was logged", not found("**/errors.log"))
        uninstall(user)


if __name__ == "__main__":
    main()
