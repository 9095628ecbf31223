"""What each cluster is like, and how far it can be trusted."""
