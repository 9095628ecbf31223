"""A step of a method set out as in a textbook: its pseudocode and its arithmetic."""
