"""The usual order of answers in words, such as "Disagree", "Neutral" and "Agree"."""

import re
from collections.abc import Callable, Sequence
from typing import Any

# Each from low to high. A column may use any part of one.
_LADDERS = [
    ladder.split(", ")
    for ladder in (
        "no, n, false, maybe, yes, y, true",
        "never, almost never, very rarely, rarely, seldom, once in a while, occasionally, sometimes, "
        "about half the time, regularly, often, frequently, usually, most of the time, very often, "
        "almost always, always",
        "never, less often, yearly, annually, once a year or less, once a year, a few times a year, quarterly, "
        "once a month or less, monthly, once a month, a few times a month, a few times per month, fortnightly, weekly, "
        "once a week, a few times a week, a few times per week, several times a week, daily, every day, hourly",
        "terrible, very bad, very poor, bad, poor, below average, fair, ok, okay, neutral, average, satisfactory, "
        "above average, good, very good, great, excellent, outstanding",
        "none, not at all, very little, a little, slightly, mild, some, somewhat, moderate, moderately, "
        "quite a bit, a lot, very, very much, severe, a great deal, extremely",
        "definitely not, probably not, possibly, maybe, probably, probably yes, definitely, definitely yes",
        "xxs, xs, extra small, s, small, m, medium, l, large, xl, extra large, xxl",
        "beginner, novice, basic, intermediate, advanced, expert",
        "bronze, silver, gold, platinum, diamond",
    )
]
_DEGREES = {
    **dict.fromkeys(["not at all"], -3.0),
    **dict.fromkeys(["not"], -1.0),
    **dict.fromkeys(["not very", "not so", "not too"], -0.5),
    **dict.fromkeys(["slightly", "a little"], 0.4),
    **dict.fromkeys(["somewhat", "partly", "tend to"], 0.6),
    **dict.fromkeys(["moderately", "fairly", "rather", "mostly", "quite"], 0.8),
    **dict.fromkeys(["very", "strongly", "highly", "much"], 2.0),
    **dict.fromkeys(["extremely", "completely", "totally"], 3.0),
}
_GRADED = re.compile(rf"(?:(?:yes|no), )?(?:({'|'.join(sorted(_DEGREES, key=len, reverse=True))}) )?(.+?)( at all)?")
_NEUTRAL = re.compile(r"neutral|neither\b.*|undecided|medium|moderate|average|normal|(about the )?same")
_OPPOSITES = {"low": "high", "difficult": "easy", "hard": "easy", "worse": "better", "negative": "positive"}
_OPPOSITES |= {"oppose": "support", "bad": "good", "weak": "strong"}
_NO_ANSWER = re.compile(r"(i )?(don['’]?t|do not) know|not sure|unsure|no opinion|not applicable|prefer not.*|refused")
_RANGE = re.compile(r"(<|under|below|less than|up to)?(>|over|above|more than)?=?\s*[$€£]?\d.*")


def folded(answer: str) -> str:
    """Answers that differ only in case and spacing are one."""
    return " ".join(answer.casefold().split())


def _on_a_ladder(answers: list[str]) -> list[Any] | None:
    ladder = next((ladder for ladder in _LADDERS if set(answers) <= set(ladder)), None)
    return ladder and [ladder.index(answer) for answer in answers]


def _by_degree(answers: list[str]) -> list[Any] | None:
    """Degrees of one quality and of its opposite: "very unlikely", "neutral", "somewhat likely"."""
    ranks, qualities = [], set()
    for answer in answers:
        graded = _GRADED.fullmatch(answer)
        if graded is None or _NEUTRAL.fullmatch(answer):
            ranks.append(0.0)
            continue
        quality = _OPPOSITES.get(graded[2]) or re.sub("^(dis|un)", "", graded[2])
        qualities.add(quality)
        ranks.append(_DEGREES.get("not at all" if graded[3] else graded[1], 1) * (1 if quality == graded[2] else -1))
    return ranks if len(qualities) == 1 else None


def _by_number(answers: list[str]) -> list[Any] | None:
    """Ranges and numbered answers: "Under 18", "18-29", "> 60", "1 - Poor"."""
    found = list(filter(None, map(_RANGE.fullmatch, answers)))
    numbers = (re.findall(r"\d+(?:\.\d+)?", re.sub(r",(?=\d{3})", "", one[0])) for one in found)
    ranks = [
        (float(first), bool(one[2]) - bool(one[1]), *map(float, others))
        for one, (first, *others) in zip(found, numbers, strict=True)
    ]
    return ranks if len(ranks) == len(answers) else None


_RULES: tuple[Callable[[list[str]], list[Any] | None], ...] = (_on_a_ladder, _by_degree, _by_number)


def usual_order(answers: Sequence[str]) -> tuple[str, ...] | None:
    """`answers` from low to high, less those such as "Don't know"; or None if they have no known order."""
    real = [answer for answer in answers if not _NO_ANSWER.fullmatch(folded(answer))]
    for rule in _RULES if len(real) > 1 else ():
        if ranks := rule(list(map(folded, real))):
            return tuple(answer for _, answer in sorted(zip(ranks, real, strict=True)))
    return None
