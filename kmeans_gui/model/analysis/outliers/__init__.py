"""How odd each row is."""
