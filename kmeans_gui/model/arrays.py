"""Names for the arrays that pass between modules."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
# One byte a row holds every cluster up to the limit on k.
Labels = NDArray[np.uint8]

Metric = Literal["euclidean", "manhattan"]
Scaling = Literal["auto", "zscore", "minmax", "none"]
