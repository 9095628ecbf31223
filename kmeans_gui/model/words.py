"""Counts and lists as they stand in a sentence."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str], most: int = 12, count: int | None = None) -> str:
    """As "a, b and c", or "a, b and 7 more". `count` is the whole number, where `words` are only the first."""
    shown, count = list(words[:most]), len(words) if count is None else count
    shown += [f"{count - len(shown):,} more"] if count > len(shown) else []
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
