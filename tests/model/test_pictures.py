import struct
import zlib
from dataclasses import replace

import numpy as np
import pytest
from PIL import ExifTags, Image

from kmeans_gui.model.basics import Cancelled, KMeansError
from kmeans_gui.model.files.pictures import paint_picture, read_picture, save_picture
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.recolouring import recoloured
from kmeans_gui.model.session.requests.results import Results, Work
from kmeans_gui.model.session.state import new_scene, new_session
from kmeans_gui.model.tables import pixel_sample
from kmeans_gui.model.tables.rowsets import pack
from kmeans_gui.model.tables.table import Picture

NOISE = np.random.default_rng(0).integers(0, 256, (30, 41, 4), np.uint8)
RGB = NOISE[..., :3]


@pytest.fixture
def saved(tmp_path):
    def save(image, name="picture.png", **options):
        (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(tmp_path / name, **options)
        return tmp_path / name

    return save


def colours(table):
    return np.column_stack([column.values for column in table.columns])


def test_rows_are_the_pixels_in_reading_order(saved):
    table = read_picture(saved(RGB))
    assert [(column.name, column.values.dtype) for column in table.columns] == [
        (name, np.uint8) for name in ("red", "green", "blue")
    ]
    assert np.array_equal(colours(table), RGB.reshape(-1, 3))
    assert (table.scaling, table.picture.height, table.picture.width, table.picture.alpha) == ("none", 30, 41, None)


@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (3, 2), (6, -1), (8, 1)])
@pytest.mark.parametrize("name", ["photo.jpg", "photo.png"])
def test_exif_rotation_is_honoured(saved, name, orientation, turns):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    upright = np.rot90(colours(read_picture(saved(RGB, name))).reshape(RGB.shape), turns)
    table = read_picture(saved(RGB, name, exif=exif))
    assert np.array_equal(colours(table).reshape(table.picture.height, table.picture.width, 3), upright)


@pytest.mark.parametrize("exif", [b"Exif\0\0not exif at all", b"Exif\0\0II*\0\x08\0\0\0\xff\xff\x12", b"Exif\0\0II*\0"])
@pytest.mark.parametrize("name", ["photo.jpg", "photo.png"])
def test_broken_metadata_does_not_stop_the_picture(saved, name, exif):
    assert read_picture(saved(RGB, name, exif=exif)).n_rows == 30 * 41


def test_fully_transparent_pixels_are_not_rows(saved):
    table = read_picture(saved(NOISE))
    assert table.n_rows < 30 * 41
    assert np.array_equal(colours(table), RGB[NOISE[..., 3] > 0])
    assert np.array_equal(table.picture.alpha, NOISE[..., 3])
    assert read_picture(saved(Image.fromarray(RGB).convert("RGBA"))).picture.alpha is None


@pytest.mark.parametrize(
    ("mode", "white", "options"),
    [("1", 1, {}), ("L", 255, {}), ("LA", (255, 255), {}), ("I;16", 65535, {}), ("CMYK", (0,) * 4, {"format": "JPEG"})],
)
def test_white_is_white_in_every_mode(saved, mode, white, options):
    assert (colours(read_picture(saved(Image.new(mode, (8, 8), white), **options))) == 255).all()


def test_deep_grey_is_scaled_not_clipped(saved):
    path = saved(np.array([[0, 300, 100 * 257, 65535]], np.uint16), transparency=300)
    assert colours(read_picture(path)).tolist() == [[0] * 3, [100] * 3, [255] * 3]


def test_deep_grey_keeps_its_low_byte(saved):
    deep = np.array([[256, 257, 300, 511]], np.uint16)
    assert (colours(read_picture(saved(deep)))[:, 0] * 257).round().tolist() == deep[0].tolist()


@pytest.mark.parametrize(("shades", "k"), [(1, 1), (3, 3), (8, 8), (40, 8)])
def test_a_picture_opens_with_no_more_clusters_than_colours(saved, shades, k):
    pixels = np.zeros((200, 200, 3), np.uint8)
    pixels[7, :shades, 2] = np.arange(shades)
    scene = new_scene(read_picture(saved(pixels)))
    assert scene.controls.k == scene.run.request.k == k


def test_a_palette_with_a_transparent_entry(saved):
    image = Image.fromarray(np.array([[0, 1, 2]], np.uint8))
    image.putpalette([9, 8, 7, 1, 1, 1, 200, 100, 50])
    assert colours(read_picture(saved(image, transparency=1))).tolist() == [[9, 8, 7], [200, 100, 50]]


@pytest.mark.parametrize("name", ["photo.jpg", "photo.png"])
@pytest.mark.parametrize("share", [0, 0.01, 0.3, 0.9])
def test_a_file_cut_short_is_refused(saved, name, share):
    path = saved(RGB, name)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(KMeansError, match=f"{name} is damaged"):
        read_picture(path)


def test_a_changed_byte_in_a_png_is_refused(saved):
    path = saved(RGB[:4, :4])
    whole = path.read_bytes()
    for place in range(len(whole) - 12):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x41]) + whole[place + 1 :])
        with pytest.raises(KMeansError, match="damaged"):
            read_picture(path)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [7_100, 10_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(saved, side):
    path = saved(RGB)
    whole = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + whole[24:29]
    path.write_bytes(whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:])
    with pytest.raises(KMeansError, match="50,000,000 pixels"):
        read_picture(path)


@pytest.mark.parametrize("name", ["p.tif", "p.bmp", "p.gif", "p.webp"])
def test_other_formats_are_read_but_not_saved(saved, name):
    few = RGB // 128 * 255
    table = read_picture(path := saved(few, name, lossless=True))
    assert np.array_equal(colours(table), few.reshape(-1, 3)) and not table.notes
    with pytest.raises(KMeansError, match=r"\.png or \.jpg"):
        save_picture(path, NOISE)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(KMeansError, match="damaged"):
        read_picture(path)


@pytest.mark.parametrize("name", ["p.tif", "p.gif", "p.webp"])
def test_the_first_frame_is_read_with_a_note(saved, name):
    few = RGB // 128 * 255
    table = read_picture(saved(few, name, lossless=True, save_all=True, append_images=[Image.fromarray(255 - few)]))
    assert np.array_equal(colours(table), few.reshape(-1, 3)) and "first" in table.notes[0]


@pytest.mark.parametrize("grey", [np.array([[0, 13107, 65535]], ">u2"), np.array([[-1, -0.6, 1, np.nan]], np.float32)])
def test_deep_grey_in_a_tiff_is_scaled_and_not_clipped(saved, grey):
    assert read_picture(saved(grey, "p.tif")).columns[0].values == pytest.approx([0, 51, 255], abs=1e-3)


def test_other_refusals(saved, tmp_path):
    with pytest.raises(KMeansError, match=r"Cannot read gone\.png"):
        read_picture(tmp_path / "gone.png")
    with pytest.raises(KMeansError, match="not a PNG, JPEG"):
        read_picture(saved(RGB, format="PPM"))
    with pytest.raises(KMeansError, match="fully transparent"):
        read_picture(saved(np.zeros((2, 2, 4), np.uint8)))


def test_reading_can_be_cancelled_halfway(saved):
    def stop(done):
        if 0.3 < done < 0.9:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_picture(saved(np.random.default_rng(0).integers(0, 256, (400, 400, 3), np.uint8)), stop)


@pytest.mark.parametrize("step", [1, 4])
@pytest.mark.parametrize("share", [None, 0, 0.7])
@pytest.mark.parametrize("alpha", [None, NOISE[..., 3] // 64 * 85])
def test_painting_agrees_with_a_plain_loop(alpha, share, step):
    random = np.random.default_rng(1)
    opacity = np.full((30, 41), 255) if alpha is None else alpha
    places = np.argwhere(opacity > 0)
    rows = None if share is None else np.flatnonzero(random.random(len(places)) < share)
    used = places if rows is None else places[rows]
    labels, palette = random.integers(0, 5, len(used), np.uint8), RGB[0, :5]
    expected = np.zeros((30, 41, 4), np.uint8)
    for (y, x), label in zip(used, labels, strict=True):
        expected[y, x] = [*palette[label], opacity[y, x]]
    painted = paint_picture(Picture(30, 41, alpha), labels, palette, rows=rows, step=step)
    assert painted.flags.c_contiguous and np.array_equal(painted, expected[::step, ::step])


def test_a_png_is_saved_exactly_and_a_jpeg_on_white(tmp_path):
    save_picture(tmp_path / "out.png", NOISE)
    save_picture(tmp_path / "out.JPG", np.zeros((8, 8, 4), np.uint8))
    with Image.open(tmp_path / "out.png") as png, Image.open(tmp_path / "out.JPG") as jpeg:
        assert np.array_equal(png, NOISE)
        assert jpeg.format == "JPEG" and (np.asarray(jpeg) == 255).all()


@pytest.mark.parametrize(("name", "width"), [("out.txt", 4), ("out.jpg", 70_000)])
def test_a_refused_save_leaves_nothing(tmp_path, name, width):
    with pytest.raises(KMeansError, match=r"\.png"):
        save_picture(tmp_path / name, np.zeros((1, width, 4), np.uint8))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("stride", [1, 3])
def test_a_large_picture_is_clustered_on_a_sample_and_painted_whole(saved, monkeypatch, stride):
    monkeypatch.setattr(pixel_sample, "MOST_PIXELS", 300)
    table, work = read_picture(saved(RGB)), Work(Results())
    run = new_session(table, is_users=True).scene.run.request
    rows, centroids = work.get(FeaturesRequest(run.setup)).rows, work.get(run).centroids
    assert np.array_equal(rows // 5, np.arange(246)) and len(set(rows % 5)) == 5
    nearest = ((RGB[::stride, ::stride, None] - centroids) ** 2).sum(axis=3).argmin(axis=2)
    painted = recoloured(run, None, work, stride=stride)
    assert np.array_equal(painted[..., :3], centroids.round()[nearest]) and painted[..., 3].all()

    erased = replace(run, setup=replace(run.setup, erased=pack(rows[:2])))
    assert np.flatnonzero(recoloured(erased, None, work)[..., 3] == 0).tolist() == list(range(10))
