"""How many clusters there are: the sweep over k, and the verdict on it."""
