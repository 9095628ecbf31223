"""Splitting lines whose cells are set apart by blanks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

_WORD = re.compile(r'"[^"]*"(?!\S)|[^ \t]+')
_PHRASE = re.compile(r'"[^"]*"(?!\S)|[^ \t]+(?: [^ \t]+)*')
_WORDS_OR_NUMBER = re.compile(r"[-+.\d]\S*|\S+(?: [^-+.\d\s]\S*)*")
_NUMBER = re.compile(r"(?<!\S)[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?%?(?!\S)")
_TAB, _LF = b"\t\n"
_PROSE = re.compile(r" (?:the|a|an|are|is|was|were|from|with|for|and|by) ")


def _commonest(counts: Iterable[int]) -> int:
    return max(((times, count) for count, times in Counter(counts).items()), default=(0, 0))[1]


def _unquoted(cell: str) -> str:
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def data_lines(lines: Sequence[str]) -> list[str]:
    """The lines that have about as many numbers as most have."""
    numbers = [0 if line.startswith(("#", "%")) else len(_NUMBER.findall(line)) for line in lines]
    usual = _commonest(filter(None, numbers))
    return [line for line, count in zip(lines, numbers, strict=True) if count and 2 * count >= usual]


def are_numbers(line: str) -> bool:
    return 1 < len(line.split()) == len(_NUMBER.findall(line))


def _printed_columns(lines: Sequence[str]) -> list[tuple[int, int]]:
    """The stretches between the positions that are blank on every line."""
    inked = np.zeros(max(map(len, lines), default=0) + 2, np.int8)
    for line in lines:
        for phrase in _WORD.finditer(line):
            inked[phrase.start() + 1 : phrase.end() + 1] = 1
    edges = np.flatnonzero(np.diff(inked)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


class Aligned:
    """Splits at every blank; or, if the lines then differ in length, at wide gaps or at the printed columns."""

    def __init__(self, lines: Sequence[str]) -> None:
        data = data_lines([line.rstrip("\r\n") for line in lines])
        words, phrases = ([len(pattern.findall(line)) for line in data] for pattern in (_WORD, _PHRASE))
        self._width, self._pattern = _commonest(words), _WORD
        self._columns: list[tuple[int, int]] = []
        self.is_plain = len(set(words)) <= 1
        self._numbers = numbers = _commonest(len(_NUMBER.findall(line)) for line in data)
        if not self.is_plain:
            columns = _printed_columns([line.expandtabs() for line in data])
            if len(set(phrases)) == 1 and phrases[0] >= max(numbers, 2):
                self._width, self._pattern = phrases[0], _PHRASE
            elif len(columns) >= max(numbers, _commonest(phrases), 2):
                self._width, self._columns = len(columns), columns

    def split(self, line: str) -> list[str]:
        line = line.rstrip("\r\n")
        if line.startswith(("#", "%")):  # A comment, or the header that numpy and gnuplot write.
            return self._fitting(line[1:]) or self._fitting(line) or [line]
        if (
            _PROSE.search(line)
            and not re.search(r'\S {2}|["\t]', line)
            and 2 * len(_NUMBER.findall(line)) < self._numbers
        ):
            return [line]
        if not self._columns:
            return self._fitting(line) or list(map(_unquoted, self._pattern.findall(line)))
        return (not _NUMBER.search(line) and self._fitting(line)) or self._by_position(line.expandtabs())

    def _fitting(self, line: str) -> list[str] | None:
        splits = (pattern.findall(line) for pattern in (self._pattern, _PHRASE, _WORD, _WORDS_OR_NUMBER))
        return next((list(map(_unquoted, cells)) for cells in splits if len(cells) == self._width), None)

    def _by_position(self, line: str) -> list[str]:
        cells: list[list[str]] = [[] for _ in self._columns]
        for word in _WORD.finditer(line):
            overlaps = [min(end, word.end()) - max(begin, word.start()) for begin, end in self._columns]
            cells[overlaps.index(max(overlaps))].append(_unquoted(word[0]))
        return [" ".join(words) for words in cells]


def with_tabs(block: bytes) -> bytes:
    """Plain lines without quotes, with one tab between their cells."""
    codes = np.frombuffer(b"\n" + block.replace(b"\r", b"").replace(b" ", b"\t") + b"\n", np.uint8)
    # A tab goes if a tab or a line end follows it, and then if it starts a line.
    if (spare := (codes[:-1] == _TAB) & ((codes[1:] == _TAB) | (codes[1:] == _LF))).any():
        codes = codes[np.append(~spare, True)]
    if (spare := (codes[1:] == _TAB) & (codes[:-1] == _LF)).any():
        codes = codes[np.append(True, ~spare)]
    return codes[1:-1].tobytes()
