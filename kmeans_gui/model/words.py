"""Counts, lists and figures as they stand in a sentence."""

from collections.abc import Sequence
from math import floor, log10


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str], most: int = 12, count: int | None = None) -> str:
    """As "a, b and c", or "a, b and 7 more". `count` is the whole number, where `words` are only the first."""
    shown, count = list(words[:most]), len(words) if count is None else count
    shown += [f"{count - len(shown):,} more"] if count > len(shown) else []
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def figure(value: float, deviation: float = 0.0) -> str:
    """A number to a hundredth or so of its column's `deviation`, or else to four digits. NaN is no text."""
    if value != value:
        return ""
    size = deviation * 10 or abs(value)
    decimals = max(3 - floor(log10(size)), 0) if size else 0
    if decimals > 12 or abs(value) >= 1e15:
        return f"{value if abs(value) > deviation / 1000 else 0:.4g}"
    text = f"{value:z,.{max(decimals - 1, 0) if deviation else decimals}f}"
    return text if deviation or "." not in text else text.rstrip("0").rstrip(".")
