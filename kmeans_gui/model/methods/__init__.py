"""The clustering methods. Lloyd's algorithm is in `lloyd.py`."""
