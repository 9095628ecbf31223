"""The built wheel, installed away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def test_every_page_of_every_lesson_shows_from_the_installed_wheel(tmp_path, desktop):
    source, site, elsewhere = tmp_path / "source", tmp_path / "site", tmp_path / "elsewhere"
    for name in "kmeans_gui", "resources":
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, source)
    offline = "--no-deps", "--no-index", "--no-build-isolation"
    python("-m", "pip", "wheel", *offline, "--wheel-dir", tmp_path, source)
    python("-m", "pip", "install", *offline, "--target", site, *tmp_path.glob("*.whl"))
    shutil.copytree(ROOT / "tests" / "ui", elsewhere / "tests" / "ui")
    environment = os.environ | {"PYTHONPATH": str(site), "XDG_CONFIG_HOME": str(desktop)}

    pages = json.loads(python("-m", "tests.ui.walk_lessons", cwd=elsewhere, env=environment))
    lessons = {path.name for path in (ROOT / "resources" / "lessons").glob("*.kmeans")}
    assert {Path(page["file"]).name for page in pages} == lessons and len(pages) >= 32
    assert all(Path(page["file"]).is_relative_to(site) for page in pages)
    assert [page for page in pages if page["faults"]] == []
    assert {path.stem for path in site.glob("*/kmeans-*")} == {"kmeans-cli", "kmeans-gui"}
