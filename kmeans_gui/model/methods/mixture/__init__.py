"""The Gaussian mixture, fitted by expectation-maximisation (Dempster, Laird and Rubin, 1977)."""
