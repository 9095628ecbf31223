"""The scatter canvas: what it draws and what the mouse does on it."""
