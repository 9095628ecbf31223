"""The path distances of iVAT."""

from kmeans_gui.model.basics import Floats, Ints
from kmeans_gui.model.engine.compiled import lean_kernel


@lean_kernel
def fill_paths(steps: Floats, down: Ints, across: Ints, line: Floats, matrix: Floats) -> None:
    """The largest of `steps` between each two places, where `steps[i]` leads from place i to the next."""
    for row in range(len(down)):
        here = down[row]
        line[here] = largest = 0.0
        for place in range(here, len(line) - 1):
            line[place + 1] = largest = steps[place] if steps[place] > largest else largest
        largest = 0.0
        for place in range(here - 1, -1, -1):
            line[place] = largest = steps[place] if steps[place] > largest else largest
        for column in range(len(across)):
            matrix[row, column] = line[across[column]]
