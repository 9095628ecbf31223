"""The middle of the Results arrangement: a card for each segment, and their profile."""
