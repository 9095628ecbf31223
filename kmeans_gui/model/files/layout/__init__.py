"""Which rows of a file are its header, its data and its footers."""
