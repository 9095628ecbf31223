"""Playing a run: the playhead, its controls and the GIF."""
