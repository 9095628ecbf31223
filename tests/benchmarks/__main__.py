"""Runs the named benchmarks, or all of them, and prints Markdown tables."""

import sys
from importlib import import_module
from pathlib import Path


def shown(value, unit):
    if unit != "s":
        return f"{value:,.0f} {unit}"
    return f"{value:.3g} s" if value >= 0.9995 else f"{value * 1000:.3g} ms"


for name in sys.argv[1:] or sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py")):
    print(f"\n### {name}\n\n| Work | Ours | Against | Theirs | Ratio | Target | Note |\n|---|--:|---|--:|--:|---|---|")
    for row in import_module(f"tests.benchmarks.bench_{name}").rows():
        ratio = row.theirs / row.ours
        target = f"{row.target:.2g}x" if row.target < 10 else f"{row.target:.0f}x"
        cells = [row.work, shown(row.ours, row.unit), row.peer, shown(row.theirs, row.unit), f"{ratio:.1f}x"]
        print("|", " | ".join([*cells, target + (" missed" if ratio < row.target else ""), row.note]), "|", flush=True)
