"""Runs the checkout's tests under Wine, on the Python that the installer ships. Arguments go to pytest."""

import sys
from pathlib import Path

from runtime import PROJECT, ROOT, SITE, WORK, add_packages, kept, linked_copy, runtime
from wine import Wine, windows_path

REQUIREMENTS = *PROJECT["optional-dependencies"]["test"], "pip"
# shutil.copy2 would call kernel32.CopyFile2, which Wine 8 lacks. Only tests and pip copy files.
WITHOUT_COPYFILE2 = "import _winapi; vars(_winapi).pop('CopyFile2', None)"


def _make_python(folder: Path) -> None:
    linked_copy(runtime(), folder)
    add_packages(folder, *REQUIREMENTS)


def main() -> int:
    python = kept("tests", _make_python, REQUIREMENTS, runtime().stat().st_mtime_ns)
    (python / SITE / "checkout.pth").write_text(f"{windows_path(ROOT)}\n{WITHOUT_COPYFILE2}\n", encoding="utf-8")
    command = python / "python.exe", "-u", "-m", "pytest", *sys.argv[1:]
    with Wine(WORK / "suite-wine") as wine:
        pytest = wine.start(*command, cwd=ROOT)
        while printed := pytest.stdout.read1():
            sys.stdout.buffer.write(printed)
            sys.stdout.flush()
        return pytest.wait()


if __name__ == "__main__":
    sys.exit(main())
