"""Starts K-Means Lab from the checkout."""

from kmeans_gui.launch import main

if __name__ == "__main__":
    raise SystemExit(main())
