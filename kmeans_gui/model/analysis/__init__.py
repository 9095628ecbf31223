"""What a clustering means: how many clusters, VAT, outliers and profiles."""
