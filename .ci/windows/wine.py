"""A Wine that can run the program. The gaps of Wine 8 are filled here, in its own system folder, and nowhere else."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Self

from runtime import SITE, from_conda, interpreter, kept, require, run, runtime

# The host's variables that would steer Python, Qt or numba, or put windows on its desktop.
FOREIGN = re.compile("PYTHON|QT_|NUMBA_|XDG_|VIRTUAL_ENV|WAYLAND|TMP|TEMP")
BINUTILS = "x86_64-w64-mingw32-"
SWITCHED_OFF = (
    *("mscoree", "mshtml", "winemenubuilder.exe"),  # they would ask to download, or add to the Linux desktop's menu
    "winedbg.exe",  # a crash would wait for ever in its dialog
    "_wmi.pyd",  # it calls propsys.VariantToString, which Wine lacks. `platform` can do without it
)


def windows_path(path: Path) -> str:
    return "Z:" + str(path.resolve()).replace("/", "\\")


def _imports(binary: Path, library: str) -> list[str]:
    listing = run(f"{BINUTILS}objdump", "-p", binary, capture_output=True, text=True).stdout
    table = listing.partition(f"DLL Name: {library}\n")[2].partition("\n\n")[0]
    return [line.split()[2] for line in table.splitlines()[1:]]


def _link(library: Path, exports: list[str], assembly: str = "") -> None:
    """Builds a DLL with no compiler. An export is a label of `assembly`, or `name=other_dll.name`."""
    names, code = library.with_suffix(".def"), library.with_suffix(".o")
    names.write_text("\n".join(["EXPORTS", *exports, ""]))
    run(f"{BINUTILS}as", "-o", code, input=assembly, text=True)
    library.unlink(missing_ok=True)
    run(f"{BINUTILS}ld", "--shared", "--entry=0", "-o", library, code, names)


def _fill_gaps(system: Path) -> None:
    qt = runtime() / SITE / "PySide6"
    # numpy needs ucrtbase.crealf.
    (system / "ucrtbase.dll").unlink()
    shutil.copy(interpreter() / "ucrtbase.dll", system)
    # Rust's random numbers, for polars and calamine. The older function takes the same arguments.
    _link(system / "bcryptprimitives.dll", ["ProcessPrng=advapi32.SystemFunction036"])
    # Qt uses the ICU of Windows. conda-forge's has the version at the end of each name.
    from_conda(icu := system / "icu", "icu")
    for library in (icu / "Library" / "bin").glob("icu[ud][ct][0-9]*.dll"):
        shutil.copy(library, system)
    version = library.stem[len("icuuc") :]
    names = _imports(qt / "Qt6Core.dll", "icuuc.dll")
    _link(system / "icuuc.dll", [f"{name}=icuuc{version}.{name}_{version}" for name in names])
    shutil.rmtree(icu)
    # Qt asks for the screen's colour profile, and can do without one.
    names = _imports(qt / "plugins" / "platforms" / "qwindows.dll", "mscms.dll")
    _link(system / "mscms.dll", names, "".join(f".globl {name}\n{name}: xor %eax, %eax\nret\n" for name in names))


class Wine:
    """One prefix, which is a Windows of its own. With no `display` it can show no window."""

    def __init__(self, prefix: Path, display: str = "") -> None:
        self.prefix = prefix
        inherited = {name: value for name, value in os.environ.items() if not FOREIGN.match(name)}
        self.environment = inherited | {
            "DISPLAY": display,
            "LC_ALL": "C.UTF-8",
            "WINEDEBUG": os.environ.get("WINEDEBUG", "-all"),
            "WINEDLLOVERRIDES": f"{','.join(SWITCHED_OFF)}=;ucrtbase,mscms=n,b",
            "WINEPREFIX": str(prefix),
        }

    def start(self, *words: object, cwd: Path) -> subprocess.Popen[bytes]:
        """Every stream is a pipe: with a file or a terminal in its place, Python dies of WinError 6."""
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(["wine", *map(str, words)], cwd=cwd, env=self.environment, **streams)

    def _quietly(self, *words: str) -> None:
        """Wine's services inherit the streams of the program that starts them, and would hold a pipe open."""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(words, env=self.environment, check=False, **streams)

    def _make(self, prefix: Path) -> None:
        self._quietly("wine", "wineboot", "--init")
        self._quietly("wine", "winecfg", "-v", "win10")
        self._quietly("wineserver", "--wait")
        _fill_gaps(prefix / "drive_c" / "windows" / "system32")

    def __enter__(self) -> Self:
        require(wine="Debian's wine and wine64", **{f"{BINUTILS}ld": "Debian's binutils-mingw-w64-x86-64"})
        kept(self.prefix.name, self._make, [path.name for path in (runtime() / SITE).glob("pyside6*-info")])
        self._quietly("wineserver", "--persistent")
        self._quietly("wine", "wineboot")
        return self

    def __exit__(self, *error: object) -> None:
        """Ends the programs of this prefix, and of no other."""
        self._quietly("wineserver", "--kill")
        self._quietly("wineserver", "--wait")
