"""Tables in memory, the features made from them, and their flat view."""
