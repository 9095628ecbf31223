"""The frozen session, its edits, its results and its file."""
