"""The pyqtgraph charts that panels show."""
