"""Which colour each cluster has, in every panel."""

from PySide6.QtGui import QColor

from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.session.legend import Tags
from kmeans_gui.model.tables.features import Features, Setup
from kmeans_gui.ui.look.theme import Theme


def cluster_colours(
    theme: Theme, tags: Tags, setup: Setup, features: Features | None, record: RunRecord | None
) -> tuple[QColor, ...]:
    """From the theme; but a cluster of pixels has the colour that it ends at."""
    if setup.table.picture and setup.columns == ("red", "green", "blue") and features and record:
        return tuple(
            QColor(*rgb) for rgb in features.to_units(record.centroids).clip(0, 255).round().astype(int).tolist()
        )
    return tuple(theme.cluster(tag.colour) for tag in tags)
