import json
import subprocess
import sys

# In a process of its own, where no other test has called a kernel.
SURVEY = """
import importlib, json, pathlib, kmeans_gui
from numba.extending import is_jitted
from kmeans_gui import precompile

precompile.main()
root = pathlib.Path(kmeans_gui.__file__).parent
names = [".".join(path.relative_to(root.parent).with_suffix("").parts) for path in root.rglob("*_kernels.py")]
kernels = {value for name in names for value in vars(importlib.import_module(name)).values() if is_jitted(value)}
called = {kernel.py_func.__globals__.get(name) for kernel in kernels for name in kernel.py_func.__code__.co_names
          if is_jitted(kernel.py_func.__globals__.get(name))}
print(json.dumps({f"{one.py_func.__module__}.{one.__name__}": len(one.signatures) for one in kernels - called}))
"""


def test_every_kernel_that_python_calls_is_compiled():
    compiled = json.loads(subprocess.check_output([sys.executable, "-c", SURVEY]))
    assert len(compiled) > 20
    assert [name for name, count in compiled.items() if not count] == [], "Add such work to precompile.py."
