"""Reading and writing tables and pictures."""
