"""VAT and iVAT: the distance matrix in an order that shows groups."""
