"""The ways in which work ends early."""


class KMeansError(Exception):
    """A refusal. Its message is one line that names the cause and the remedy."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
