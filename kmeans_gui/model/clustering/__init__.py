"""Lloyd's algorithm, its starts, and the search for the best fit."""
