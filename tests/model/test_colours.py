"""The first ten colours can be told apart."""

import numpy as np
import pytest

from kmeans_gui.model.session.legend import cluster_colour

# On linear RGB: the model of Machado, Oliveira and Fernandes (2009) at full severity, with the least distance wanted.
EYES = {
    "usual": (np.eye(3), 0.15),
    "protanopia": ([[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]], 0.06),
    "deuteranopia": ([[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]], 0.06),
    "tritanopia": ([[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]], 0.06),
}
# Ottosson's Oklab, in which black and white are 1 apart.
TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("eye", EYES)
def test_no_two_of_the_first_ten_are_alike(eye, dark):
    seen, least = EYES[eye]
    rgb = np.array([list(bytes.fromhex(cluster_colour(index, dark=dark)[1:])) for index in range(10)]) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    oklab = np.cbrt((linear @ np.transpose(seen)).clip(0, 1) @ TO_CONES.T) @ TO_OKLAB.T
    assert np.linalg.norm(oklab[:, None] - oklab, axis=2)[np.triu_indices(10, 1)].min() > least
