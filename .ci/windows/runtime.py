"""Assembles, on Linux, the Python for Windows that the installer ships and the tests run on.

The interpreter is conda-forge's, and the packages are PyPI's wheels for Windows.
"""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK = Path(os.environ.get("WINDOWS_WORK") or ROOT / "build" / "windows").resolve()
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PYTHON = "3.12"
SITE = Path("Lib", "site-packages")
# The series that the tests on Linux run on. numpy 2.5's OpenBLAS can crash where OPENBLAS_CORETYPE is set.
HELD_BACK = "numpy<2.5", "scipy<1.18"

# What Python's own modules load from conda's Library/bin, which is on no search path once installed.
LIBRARIES = "ffi-*", "libbz2", "libcrypto-*", "libexpat", "liblzma", "libssl-*", "sqlite3"
# pyqtgraph imports the last three.
QT_MODULES = "Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test"
QT_KEPT = (
    *(f"Qt{module}.pyd" for module in QT_MODULES),
    *(f"Qt6{module}.dll" for module in QT_MODULES),
    *("*.py", "support", "pyside6.abi3.dll", "msvcp*.dll", "vcruntime*.dll"),
    *(f"plugins/{kind}" for kind in ("iconengines", "imageformats", "platforms", "styles")),
)
UNUSED = (
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "lib2to3", "test", "tkinter", "turtledemo")),
    *("DLLs/_test*", "DLLs/_tkinter.pyd", "**/__pycache__", "**/*.lib", f"{SITE}/bin", f"{SITE}/pyqtgraph/examples"),
    *(f"{SITE}/{package}/**/tests" for package in ("numba", "numpy", "scipy")),
    f"{SITE}/_polars_runtime_32",  # the runtime that needs no AVX2 serves every processor
    f"{SITE}/polars_runtime_32-*",
)


def run(*words: object, **options) -> subprocess.CompletedProcess:
    return subprocess.run([str(word) for word in words], check=True, **options)


def require(**programs: str) -> None:
    """Each keyword is a program, and its value is where to get it."""
    if missing := [f"{name} ({source})" for name, source in programs.items() if not shutil.which(name)]:
        sys.exit(f"This needs programs that are not on the PATH: {', '.join(missing)}")


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def linked_copy(source: Path, target: Path) -> None:
    """A copy that takes no time or room. Its files may be added or removed, but not changed."""
    remove(target)
    shutil.copytree(source, target, copy_function=os.link)


def kept(name: str, make: Callable[[Path], None], *inputs: object) -> Path:
    """The folder that `make` fills. It is made again only when `inputs` or the script of `make` have changed."""
    folder, stamp = WORK / name, WORK / f"{name}.inputs"
    key = repr((Path(make.__code__.co_filename).read_text(encoding="utf-8"), inputs))
    WORK.mkdir(parents=True, exist_ok=True)
    with (WORK / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the tests and the installer are set up at the same time
        if not (folder.is_dir() and stamp.exists() and stamp.read_text(encoding="utf-8") == key):
            print(f"Making {folder}", flush=True)
            remove(stamp)
            remove(folder)
            make(folder)
            stamp.write_text(key, encoding="utf-8")
    return folder


def from_conda(folder: Path, *packages: str) -> None:
    require(micromamba="see https://mamba.readthedocs.io")
    source = "--platform", "win-64", "--override-channels", "--channel", "conda-forge"
    command = "micromamba", "create", "--yes", "--quiet", "--always-copy", "--prefix", folder, *source, *packages
    run(*command, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"})


def uv(*words: object) -> None:
    run(sys.executable, "-m", "uv", "--quiet", *words)


def add_packages(python: Path, *requirements: object) -> None:
    platform = "--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON, "--only-binary", ":all:"
    uv("pip", "install", "--target", python / SITE, "--link-mode", "copy", *platform, *requirements, *HELD_BACK)


def _make_interpreter(folder: Path) -> None:
    from_conda(folder, f"python={PYTHON}", "pip")
    for record in (folder / "conda-meta").glob("*.json"):  # the licences are in a cache, which may be emptied
        licences = Path(json.loads(record.read_text(encoding="utf-8"))["extracted_package_dir"], "info", "licenses")
        if licences.is_dir():
            shutil.copytree(licences, folder / "licences" / record.stem)


def interpreter() -> Path:
    """Python as conda lays it out, with each package's licences under licences/."""
    return kept("conda", _make_interpreter)


def _copy(source: Path, target: Path, *patterns: str) -> None:
    for pattern in patterns:
        if not (found := list(source.glob(pattern))):
            sys.exit(f"{source} no longer has {pattern}. Bring {Path(__file__).name} up to date.")
        for path in found:
            copy = target / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if path.is_dir() else shutil.copy2)(path, copy)


def _make_runtime(folder: Path) -> None:
    conda = interpreter()
    _copy(conda, folder, "DLLs", "Lib", "python*.exe", "python*.dll", "msvcp*.dll", "vcruntime*", "vcomp*", "zlib.dll")
    _copy(conda / "Library" / "bin", folder / "DLLs", *(f"{name}.dll" for name in LIBRARIES))
    add_packages(folder, *PROJECT["dependencies"])
    whole_qt = (folder / SITE / "PySide6").rename(folder / "PySide6")
    _copy(whole_qt, folder / SITE / "PySide6", *QT_KEPT)
    remove(whole_qt)
    for pattern in UNUSED:
        for path in list(folder.glob(pattern)):
            remove(path)


def runtime() -> Path:
    """Python with the program's dependencies, less what it never loads. The program itself is not in it."""
    return kept("runtime", _make_runtime, PROJECT["dependencies"])
