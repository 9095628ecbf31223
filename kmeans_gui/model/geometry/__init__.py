"""Points and the distances between them, which every method and analysis shares."""
