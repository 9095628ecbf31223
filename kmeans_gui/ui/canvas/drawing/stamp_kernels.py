"""Stamping many points into an image."""

from typing import Any

import numpy as np

from kmeans_gui.model.engine.compiled import kernel

LANES = np.uint32(0x00FF00FF)


@kernel
def stamp(
    x: Any,
    y: Any,
    styles: Any,
    left: float,
    top: float,
    unit: float,
    unit_up: float,
    sprites: Any,
    reaches: Any,
    covered: Any,
    image: Any,
) -> None:
    """Blend each point's sprite over `image`, both premultiplied ARGB.

    A pixel takes a sprite only if that is larger than those before it, so the work is bounded by the screen.
    """
    height, width = image.shape
    for point in range(len(x)):
        across, down = (x[point] - left) * unit, (top - y[point]) * unit_up
        if not (0 <= across < width and 0 <= down < height):
            continue
        column, row, style = int(across), int(down), styles[point]
        reach = reaches[style]
        if covered[np.uint32(row), np.uint32(column)] > reach:
            continue
        covered[np.uint32(row), np.uint32(column)] = reach + 1
        for v in range(max(row - reach, 0), min(row + reach + 1, height)):
            for u in range(max(column - reach, 0), min(column + reach + 1, width)):
                over = sprites[style, np.uint32(v - row + reach), np.uint32(u - column + reach)]
                under = image[np.uint32(v), np.uint32(u)]
                kept = np.uint32(256) - (over >> np.uint32(24))
                red_blue = (((under & LANES) * kept) >> np.uint32(8)) & LANES
                alpha_green = ((((under >> np.uint32(8)) & LANES) * kept) >> np.uint32(8)) & LANES
                image[np.uint32(v), np.uint32(u)] = over + red_blue + (alpha_green << np.uint32(8))
