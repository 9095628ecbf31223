"""A picture in its clusters' colours."""

import numpy as np

from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.files.pictures import Pixels, paint_picture
from kmeans_gui.model.session.playback import moment_of
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import FeaturesRequest, LabelsRequest, RunRequest


def recoloured(fit: RunRequest, step: int | None, work: Work, *, stride: int = 1) -> Pixels:
    """At half-step `step`. A channel that is not clustered takes its members' mean."""
    table = fit.setup.table
    if table.picture is None:
        raise KMeansError(f"{table.name} is not a picture. Open a PNG or JPEG to save it in k colours.")
    trace, features = work.get(fit), work.get(FeaturesRequest(fit.setup))
    moment = moment_of(trace, step)
    labels = work.get(LabelsRequest(fit, moment.shown_step))
    channels = dict(zip(fit.setup.columns, features.to_units(trace.history[moment.centroid_step]).T, strict=True))
    for column in table.columns[:3]:
        if column.name not in channels:
            sums = np.bincount(labels, np.asarray(column.values)[features.rows], fit.k)
            channels[column.name] = sums / np.bincount(labels, minlength=fit.k).clip(1)
    colours = np.column_stack([channels[column.name] for column in table.columns[:3]])
    rows = features.rows if len(features.rows) < table.n_rows else None
    return paint_picture(table.picture, labels, colours.clip(0, 255).round().astype(np.uint8), rows=rows, step=stride)
