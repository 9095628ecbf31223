"""From cells to typed columns, and which of those start ticked."""
