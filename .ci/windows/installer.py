"""Builds the installer for Windows into dist/."""

import io
import shutil
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from licences import licences
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from runtime import HERE, PROJECT, ROOT, WORK, add_packages, interpreter, linked_copy, remove, require, run, runtime, uv

INSTALLER = ROOT / "dist" / f"K-Means-Lab-{PROJECT['version']}-setup.exe"
MOST_BYTES = 150_000_000
ICON_SIDE = 256


def _add_program(python: Path) -> None:
    with TemporaryDirectory() as scratch:
        uv("build", "--out-dir", scratch, ROOT)  # by way of an sdist, so that nothing stale in build/ gets in
        add_packages(python, "--no-deps", *Path(scratch).glob("*.whl"))
    remove(python / "Lib" / "site-packages" / "bin")
    shutil.copy(ROOT / "main.py", python)
    shutil.copy(HERE / "user_path.py", python)


def _add_command(python: Path, name: str) -> None:
    """As pip makes one: a launcher, the line that names Python, and a zip. In bin/, so that Python is on no PATH."""
    module, function = PROJECT["scripts"][name].split(":")
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", f"from {module} import {function}\nraise SystemExit({function}())\n")
    launcher = next(interpreter().glob("**/pip/_vendor/distlib/t64.exe")).read_bytes()
    (python / "bin").mkdir(exist_ok=True)
    (python / "bin" / f"{name}.exe").write_bytes(
        launcher + b"#!<launcher_dir>\\..\\python.exe -I\n" + script.getvalue()
    )


def _draw_icon(target: Path) -> None:
    image = QImage(ICON_SIDE, ICON_SIDE, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "app.svg")).render(painter)
    Image.frombytes("RGBA", (ICON_SIDE, ICON_SIDE), bytes(image.constBits())).save(target)


def main() -> None:
    require(makensis="Debian's nsis")
    stage = WORK / "stage"
    remove(stage)
    linked_copy(runtime(), python := stage / "kmeans-runtime")
    _add_program(python)
    _add_command(python, "kmeans-cli")
    _draw_icon(python / "app.ico")
    (stage / "Licences.txt").write_text(licences(python), encoding="utf-8-sig", newline="\r\n")

    INSTALLER.parent.mkdir(exist_ok=True)
    for earlier in INSTALLER.parent.glob("K-Means-Lab-*-setup.exe"):
        earlier.unlink()
    print("Packing, which takes some minutes", flush=True)
    run(
        "makensis",
        "-V2",
        f"-DVERSION={PROJECT['version']}",
        f"-DSTAGE={stage}",
        f"-DOUT={INSTALLER}",
        HERE / "installer.nsi",
    )
    print(f"{INSTALLER}: {(size := INSTALLER.stat().st_size) / 1e6:.0f} MB")
    if size > MOST_BYTES:
        sys.exit(f"That is over {MOST_BYTES / 1e6:.0f} MB. Leave more out in runtime.py.")


if __name__ == "__main__":
    main()
