"""A picture in its clusters' colours."""

import numpy as np

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.pictures import Pixels, paint_picture
from kmeans_gui.model.methods.run import moment_of
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import LabelsRequest, RunRequest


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
    return paint_picture(table.picture, labels, colours.clip(0, 255).round().astype(np.uint8), rows=rows, step=stride)
