"""The minimum spanning tree that VAT and linkage share, and the k-d tree that speeds up searches in few columns."""
