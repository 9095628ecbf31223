import importlib.util
import os
import subprocess
import sys

import numba
import numba.misc.appdirs
import pytest

from kmeans_gui.model.engine import compiled, parallel

SOURCE = """
from kmeans_gui.model.engine.compiled import lean_kernel

@lean_kernel
def double(value):
    return 2 * value
"""


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Loads a kernel afresh, as a new process would, checks its answer, and says whether it came from the cache."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(numba.misc.appdirs, "user_cache_dir", lambda *names, **options: str(tmp_path / "home"))
    (tmp_path / "doubling.py").write_text(SOURCE)

    def launch(value=21):
        spec = importlib.util.spec_from_file_location("doubling", tmp_path / "doubling.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "doubling", module)
        spec.loader.exec_module(module)
        assert module.double(value) == 2 * value
        return bool(module.double.stats.cache_hits)

    return launch


DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "one bit flipped": lambda content: content[:200] + bytes([content[200] ^ 1]) + content[201:],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_file_is_rebuilt(launch, tmp_path, suffix, damage):
    launch()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [launch(), launch()] == [False, True]


def test_code_saved_under_another_key_is_not_loaded(launch, tmp_path):
    launch(21), launch(0.25)
    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    for_floats.write_bytes(for_integers.read_bytes())
    assert [launch(0.25), launch(0.25)] == [False, True]


def test_code_cached_at_another_vector_width_is_not_loaded(launch, monkeypatch):
    assert [launch(), launch()] == [False, True]
    monkeypatch.setattr(compiled, "VECTOR_WIDTH", 2 * compiled.VECTOR_WIDTH)
    assert [launch(), launch()] == [False, True]


@pytest.mark.parametrize("blocked,cached", [(["__pycache__"], True), (["__pycache__", "home"], False)])
def test_kernels_run_where_folders_cannot_be_written(launch, tmp_path, blocked, cached):
    for name in blocked:
        (tmp_path / name).touch()  # a file in the folder's place stops root too, which permissions do not
    assert [launch(), launch()] == [False, cached]


@pytest.mark.parametrize("features,width", [("+avx512f", b"16"), ("", b"8")])
def test_the_vector_width_follows_numbas_target(features, width):
    code = "from kmeans_gui.model.engine.vector_kernels import WIDTH; print(WIDTH)"
    target = {**os.environ, "NUMBA_CPU_FEATURES": features}
    assert subprocess.check_output([sys.executable, "-c", code], env=target).strip() == width


def test_numba_is_a_version_whose_private_parts_were_checked():
    advice = "Check engine/compiled.py, then change this and pyproject.toml."
    assert (0, 62) <= numba.version_info.short <= (0, 68), advice


def test_spread_keeps_the_order_when_calls_nest(monkeypatch):
    monkeypatch.setattr(parallel, "CORES", 4)
    table = parallel.spread(lambda a: parallel.spread(lambda b: a * b, range(30)), range(30))
    assert table == [[a * b for b in range(30)] for a in range(30)]


def test_spread_raises_the_error_of_a_piece(monkeypatch):
    monkeypatch.setattr(parallel, "CORES", 4)
    with pytest.raises(ZeroDivisionError):
        parallel.spread(lambda value: 1 / value, range(-20, 20))
