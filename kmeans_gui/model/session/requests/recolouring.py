"""A picture in its clusters' colours."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Ints, KMeansError, Labels
from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.files.pictures import Pixels, paint_picture, pixel_rows
from kmeans_gui.model.methods.run import moment_of
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import LabelsRequest, RunRequest
from kmeans_gui.model.tables.pixel_sample import stretch, unsampled
from kmeans_gui.model.tables.rowsets import as_mask

_PIXELS_AT_A_TIME = 500_000


def recoloured(run: RunRequest, step: int | None, work: Work, *, stride: int = 1) -> Pixels:
    """At half-step `step`. A channel that is not clustered takes its members' mean."""
    table = run.setup.table
    if table.picture is None:
        raise KMeansError(f"{table.name} is not a picture. Open a picture to save it in k colours.")
    record, features = work.get(run), work.get(FeaturesRequest(run.setup))
    moment = moment_of(record, step)
    labels = work.get(LabelsRequest(run, moment.shown_step))
    channels = dict(zip(run.setup.columns, features.to_units(record.history[moment.centroid_step]).T, strict=True))
    for column in table.columns[:3]:
        if column.name not in channels:
            sums = np.bincount(labels, np.asarray(column.values)[features.rows], run.k)
            channels[column.name] = sums / np.bincount(labels, minlength=run.k).clip(1)
    colours = np.column_stack([channels[column.name] for column in table.columns[:3]])
    rows = features.rows if len(features.rows) < table.n_rows else None
    if unsampled(table) in run.setup.exclusions:
        rows, labels = _beyond_the_sample(run, moment.shown_step, pixel_rows(table.picture, stride).ravel(), work)
    return paint_picture(table.picture, labels, colours.clip(0, 255).round().astype(np.uint8), rows=rows, step=stride)


def _beyond_the_sample(run: RunRequest, step: int, pixels: NDArray[Any], work: Work) -> tuple[Ints | None, Labels]:
    """Those of `pixels` that show (None for the whole table), and their clusters.

    A pixel is hidden if the sampled one of its stretch has been erased or filtered out.
    """
    table, features, model = run.setup.table, work.get(FeaturesRequest(run.setup)), run.model(work, step)
    dropped = ~as_mask(unsampled(table).rows, table.n_rows)
    dropped[features.rows] = False
    hidden = np.zeros(table.n_rows // stretch(table) + 1, bool)
    hidden[np.flatnonzero(dropped) // stretch(table)] = True
    pixels = pixels[(pixels >= 0) & ~hidden[pixels // stretch(table)]]
    channels = [np.asarray(table.column(name).values) for name in run.setup.columns]
    labels = np.empty(len(pixels), np.uint8)
    for begin, end in spans(len(pixels), _PIXELS_AT_A_TIME):
        work.progress(begin / len(pixels))
        values = np.column_stack([channel[pixels[begin:end]] for channel in channels]).astype(np.float64)
        labels[begin:end] = model.assign(features.from_units(values))
    return pixels if len(pixels) < table.n_rows else None, labels
