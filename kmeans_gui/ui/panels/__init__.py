"""The docked panels. Each reads the store, and none knows another."""
