"""K-Means Lab: see k-means work, and trust what it finds."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path


def _adopt_resources() -> None:
    """A wheel holds resources/ inside this package. In a checkout it lies beside it, where no import would look."""
    package = Path(__file__).parent
    spec = spec_from_file_location(f"{__name__}.resources", package.with_name("resources") / "__init__.py")
    if spec and not (package / "resources").is_dir():
        sys.modules[spec.name] = module_from_spec(spec)


_adopt_resources()
