"""The VAT panel and its heatmap."""
