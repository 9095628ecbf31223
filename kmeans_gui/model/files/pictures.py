"""Pictures as tables of pixels, and clustered pixels as pictures."""

from __future__ import annotations

import io
import logging
import re
import struct
import warnings
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Ints, KMeansError, Labels, Progress, silent
from kmeans_gui.model.files.atomic import replacing
from kmeans_gui.model.limits import MAX_PIXELS
from kmeans_gui.model.tables.table import Column, Picture, Table

if TYPE_CHECKING:
    from PIL.Image import Image

Pixels = NDArray[np.uint8]

logging.getLogger("PIL").addHandler(logging.NullHandler())  # It logs what is wrong with a TIFF, beside our refusal.

_SAVED_SUFFIXES = (".png", ".jpg", ".jpeg")
PICTURE_SUFFIXES = (*_SAVED_SUFFIXES, ".tif", ".tiff", ".bmp", ".gif", ".webp")
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
_DEEP_GREY = ("I", "F")  # how the modes of over 8 bits begin
_LONGEST_JPEG_SIDE = 65_500
_COLOUR_SAMPLE = 10_000  # pixels

_pixel_rows: WeakKeyDictionary[Picture, NDArray[np.int32]] = WeakKeyDictionary()


class _ReportingFile(io.BufferedReader):
    """Pillow decodes as it reads and has no callback, so the reads report the progress."""

    def __init__(self, path: Path, progress: Progress) -> None:
        self._size = max(path.stat().st_size, 1)
        self._progress = progress
        super().__init__(io.FileIO(path))

    def read(self, size: int | None = -1, /) -> bytes:
        self._progress(min(self.tell() / self._size, 1))
        return super().read(size)


def _decode(path: Path, progress: Progress) -> tuple[Image, list[str]]:
    """The picture, upright, and notes on what of it is not read."""
    from PIL import Image, ImageOps

    with Image.open(path, formats=_FORMATS) as header:
        if header.width * header.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        notes = []
        if not header.mode.startswith(_DEEP_GREY) and any(
            re.search(";16[BLN]", str(tile.args)) for tile in header.tile
        ):
            notes.append("Its colours have 16 bits, of which the top 8 are read.")
        header.verify()  # Decoding alone does not look at a PNG's checksums.
    with _ReportingFile(path, progress) as file:
        image = Image.open(file, formats=_FORMATS)
        if image.format != "MPO" and getattr(image, "is_animated", False):  # A camera's second frame is a preview.
            notes.append("It has several frames or pages, of which the first is read.")
        image.load()
    with suppress(SyntaxError, TypeError, ValueError, struct.error):  # Broken metadata does not spoil the pixels.
        ImageOps.exif_transpose(image, in_place=True)
    return image, notes


def _channels(image: Image, notes: list[str]) -> list[NDArray[Any]]:
    """Red, green, blue and, if the picture has it, alpha, from 0 to 255. 16-bit grey keeps its depth as fractions."""
    if image.mode.startswith(_DEEP_GREY):  # Pillow would clip it to 255, not scale it.
        deep = np.asarray(image)
        if deep.dtype.itemsize > 2:  # Floats and 32-bit numbers have no set white.
            notes.append("Its values are scaled so that the least is 0 and the greatest is 255.")
            known = np.isfinite(deep)
            low, high = (float(end(deep[known])) for end in (np.min, np.max))
            grey = np.where(known, (deep - np.float64(low)) / (high - low or 1) * 255, 0).astype(np.float32)
            return [grey, grey, grey, known * np.uint8(255)]
        grey = deep / np.float32(65535 / 255)
        alpha = [(deep != image.info["transparency"]) * np.uint8(255)] if image.has_transparency_data else []
        return [grey, grey, grey, *alpha]
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return [np.asarray(band) for band in (image if image.mode == mode else image.convert(mode)).split()]


def read_picture(path: Path, progress: Progress = silent) -> Table:
    """A row for each pixel that is not fully transparent. Nothing else of the file is kept."""
    from PIL.Image import DecompressionBombError

    try:
        with warnings.catch_warnings(action="ignore"):  # of sizes that are refused here, and of metadata
            image, notes = _decode(path, progress)
            channels = _channels(image, notes)
    except DecompressionBombError as error:
        raise KMeansError(f"{path.name} has more than the limit of {MAX_PIXELS:,} pixels. Scale it down.") from error
    except (OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, OverflowError, struct.error) as error:
        if isinstance(error, OSError) and error.filename:
            raise KMeansError(f"Cannot read {path.name}: {error.strerror}. Choose another file.") from error
        raise KMeansError(
            f"{path.name} is damaged, or is not a PNG, JPEG, TIFF, BMP, GIF or WebP. Save it again as one of those."
        ) from error
    alpha = channels[3] if len(channels) == 4 and channels[3].min() < 255 else None
    if alpha is not None and not alpha.any():
        raise KMeansError(f"{path.name} is fully transparent, so it has no colours to cluster. Choose another picture.")
    columns = [
        Column(name, channel.ravel() if alpha is None else channel[alpha > 0])
        for name, channel in zip(("red", "green", "blue"), channels, strict=False)
    ]
    height, width = channels[0].shape
    return Table(path.name, columns, notes=notes, scaling="none", picture=Picture(height, width, alpha))


def count_colours(table: Table, at_most: int) -> int:
    """How many colours a picture's table has, or `at_most` if it has that many."""
    channels = [np.asarray(column.values) for column in table.columns]
    for step in (table.n_rows // _COLOUR_SAMPLE + 1, 1):  # A sample settles it for a photograph.
        some = [channel[::step] for channel in channels]
        unseen, count = np.ones(len(some[0]), np.bool_), 0
        while count < at_most and unseen[first := int(unseen.argmax())]:
            unseen &= reduce(np.logical_or, (channel != channel[first] for channel in some))
            count += 1
        if count == at_most:
            break
    return count


def pixel_rows(picture: Picture, step: int = 1) -> NDArray[np.int32]:
    """The table row of every `step`-th pixel across and down; -1 where it is fully transparent."""
    if picture.alpha is None:
        down, across = (np.arange(0, side, step, dtype=np.int32) for side in (picture.height, picture.width))
        return down[:, None] * picture.width + across
    if picture not in _pixel_rows:
        seen = picture.alpha > 0
        _pixel_rows[picture] = np.cumsum(seen, dtype=np.int32).reshape(seen.shape) * seen - 1
    return _pixel_rows[picture][::step, ::step]


def paint_picture(
    picture: Picture, labels: Labels | Ints, colours: Pixels, *, rows: Ints | None = None, step: int = 1
) -> Pixels:
    """Every `step`-th pixel in its cluster's colour, as (height, width, RGBA).

    `rows`, ascending, are the table rows that `labels` belong to. The other pixels are transparent.
    """
    wanted = pixel_rows(picture, step)
    if not len(labels):
        return np.zeros((*wanted.shape, 4), np.uint8)
    places = wanted if rows is None else np.searchsorted(rows, wanted)
    # A colour moves as one 32-bit word, which is several times quicker than as four bytes.
    palette = np.full((len(colours), 4), 255, np.uint8)
    palette[:, :3] = colours
    words = palette.view(np.uint32).ravel().take(labels.take(places, mode="clip"))
    rgba = words.view(np.uint8).reshape(*wanted.shape, 4)
    if picture.alpha is not None:
        rgba[..., 3] = picture.alpha[::step, ::step]
        words *= wanted >= 0
    if rows is not None:
        words *= rows.take(places, mode="clip") == wanted
    return rgba


def save_picture(path: Path, rgba: Pixels) -> None:
    """As PNG or JPEG, by the suffix. JPEG has no transparency, so there the picture lies on white."""
    from PIL import Image

    if path.suffix.lower() not in _SAVED_SUFFIXES:
        raise KMeansError(f"Cannot save a picture as {path.name}. End the name in .png or .jpg.")
    image = Image.fromarray(rgba)
    encoded = io.BytesIO()
    if path.suffix.lower() == ".png":
        image.save(encoded, "PNG")
    elif max(image.size) > _LONGEST_JPEG_SIDE:
        raise KMeansError(f"A JPEG cannot be more than {_LONGEST_JPEG_SIDE:,} pixels long. Save it as .png.")
    else:
        paper = Image.new("RGB", image.size, "white")
        paper.paste(image, mask=image)
        paper.save(encoded, "JPEG", quality=95, subsampling=0)
    with replacing(path) as file:
        file.write(encoded.getbuffer())
