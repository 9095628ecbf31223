"""The pictures of playbacks, packed small for a web page."""

import io
import json
from base64 import b64encode
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BLOCK = 16  # pixels; WebP's own block, so that a patch's edges cost nothing
QUALITY = 72
LARGEST_PATCH = 0.6  # of its key picture's bytes; beyond that a new key serves the next steps better
MOST_STOPS = 60
FIRST_STOPS = 16  # where a run does most of its moving, so they are the last to be skipped


class Lettering(NamedTuple):
    """A piece of a picture's text. The page lays it unseen over the picture, to be selected, found and read out."""

    text: str
    transform: str  # as SVG writes it
    x: float
    y: float  # of the baseline
    size: float
    width: float


class Shot(NamedTuple):
    """Indices into the album's pictures and the film's letterings."""

    key: int
    patch: int | None
    letterings: list[int]


def stop_order(opening: int, last: int) -> list[int]:
    """The positions of a playback that are worth a picture, most needed first: any first few of them span the whole."""
    first = range(min(FIRST_STOPS, last) + 1)
    later = np.unique(np.linspace(first[-1], last, MOST_STOPS - len(first)).round().astype(int)).tolist()
    coarse_first = sorted(range(len(later)), key=lambda index: -(index & -index))
    return list(dict.fromkeys([opening, 0, last, *first, *(later[index] for index in coarse_first)]))


def _webp(pixels: NDArray[np.uint8]) -> str:
    from PIL import Image

    Image.fromarray(pixels).save(buffer := io.BytesIO(), "WEBP", quality=QUALITY, method=3)
    return "data:image/webp;base64," + b64encode(buffer.getvalue()).decode()


def _fingerprints(pixels: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """A hash of each block, so that a key picture's pixels need not be kept."""
    height, width, _ = pixels.shape
    whole = np.pad(pixels.view(np.uint32)[..., 0], ((0, -height % BLOCK), (0, -width % BLOCK)))
    weights = np.random.default_rng(0).integers(2**64, size=(1, BLOCK, 1, BLOCK), dtype=np.uint64)
    hashes: NDArray[np.uint64] = (whole.reshape(-1, BLOCK, whole.shape[1] // BLOCK, BLOCK) * weights).sum(axis=(1, 3))
    return hashes


class Album:
    """Every picture of a web page, once: the pages of a lesson often show the same run.

    A shot is a whole key picture, with at most one patch over it that holds the blocks that differ.
    """

    def __init__(self) -> None:
        self.pictures: list[str] = []  # data URLs
        self.size = 0  # bytes in the page
        self._keys: dict[int, NDArray[np.uint64]] = {}
        self._packed: dict[bytes, tuple[int, int | None]] = {}

    def _keep(self, picture: str) -> int:
        self.pictures.append(picture)
        self.size += len(picture)
        return len(self.pictures) - 1

    def _as_patch(self, pixels: NDArray[np.uint8], blocks: NDArray[np.uint64]) -> tuple[int, int] | None:
        changes = {key: other != blocks for key, other in self._keys.items() if other.shape == blocks.shape}
        if not changes:
            return None
        key = min(changes, key=lambda key: np.count_nonzero(changes[key]))
        shown = changes[key].repeat(BLOCK, 0).repeat(BLOCK, 1)[: pixels.shape[0], : pixels.shape[1]]
        patch = _webp(np.dstack([pixels[..., :3], shown * np.uint8(255)]))
        return (key, self._keep(patch)) if len(patch) < LARGEST_PATCH * len(self.pictures[key]) else None

    def _as_key(self, pixels: NDArray[np.uint8], blocks: NDArray[np.uint64]) -> tuple[int, None]:
        key = self._keep(_webp(pixels[..., :3]))
        self._keys[key] = blocks
        return key, None

    def add(self, pixels: NDArray[np.uint8], *, whole: bool) -> tuple[int, int | None]:
        """The key and the patch that show opaque RGBA `pixels`, (height, width, 4). A `whole` one has no patch."""
        blocks = _fingerprints(pixels)
        packed = self._packed.get(name := blocks.tobytes())
        if packed is None or (whole and packed[1] is not None):
            packed = (None if whole else self._as_patch(pixels, blocks)) or self._as_key(pixels, blocks)
            self._packed[name] = packed
        elif whole:
            self.size += len(self.pictures[packed[0]])  # the page repeats it, to show it even without scripts
        return packed


class Film:
    """The shots of one subject. The first is where its page opens."""

    def __init__(self, album: Album, name: str, width: int, height: int) -> None:
        self.album, self.name = album, name
        self.width, self.height = width, height  # in the pixels of the letterings
        self.letterings: dict[Lettering, int] = {}
        self.shots: dict[int, Shot] = {}  # by position

    @property
    def opening(self) -> int:
        """The picture of the first shot."""
        return next(iter(self.shots.values())).key

    def add(self, position: int, pixels: NDArray[np.uint8], letterings: Sequence[Lettering]) -> None:
        new = [one for one in letterings if one not in self.letterings]
        numbered = [self.letterings.setdefault(one, len(self.letterings)) for one in letterings]
        self.shots[position] = Shot(*self.album.add(pixels, whole=not self.shots), numbered)
        self.album.size += len(json.dumps([new, numbered]))
