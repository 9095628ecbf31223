"""What sets a cluster apart, in words: its description and a short name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kmeans_gui.model.analysis.profiles.measures import Measure

# Contrasts, in overall standard deviations, from which a column is worth a word.
SLIGHT, CLEAR, STRONG = 0.25, 0.5, 2.0
MOST_TRAITS = 3
NAME_LETTERS, NAME_WORDS = 34, 3
COMMON_WORD = 3  # a word in so many column names does not tell them apart
_WORDS = re.compile(r"[A-Z]+(?![a-z])\d*|[^\W_][^\W_A-Z]*")
_ASIDE = re.compile(r"\(.*?\)|^.*,(?=.*\?)")  # a unit in brackets, or what leads up to a question
_FILLER = re.compile(
    "a|an|and|any|are|as|at|be|by|do|does|ever|for|get|has|have|how|if|in|is|it|of|on|or|should|someone|"
    "that|the|their|them|they|this|to|under|up|use|was|what|when|which|who|with|would|you|your",
    re.IGNORECASE,
)
_NO, _YES = {"no", "n", "false"}, {"yes", "y", "true"}


@dataclass(frozen=True)
class Trait:
    measure: Measure
    cluster: int

    @property
    def contrast(self) -> float:
        return float(self.measure.contrasts[self.cluster])

    def repeats(self, other: "Trait") -> bool:
        """Whether one value has the same shares in two columns, as "No internet service" has in each add-on."""
        one, two = self.measure, other.measure
        return one.level is not None and one.level == two.level and np.array_equal(one.clusters, two.clusters)

    @property
    def with_figures(self) -> str:
        own, overall = map(self.measure.text, (self.measure.clusters[self.cluster], self.measure.overall))
        return f"{self.measure.title} {own} (all {overall})"

    @property
    def words(self) -> str:
        measure, strength = self.measure, abs(self.contrast)
        if measure.is_share:
            return self.with_figures
        degree = "very " if strength >= STRONG else "" if strength >= CLEAR else "slightly "
        return f"{degree}{'high' if self.contrast > 0 else 'low'} {measure.column}"


def traits(measures: Sequence[Measure], cluster: int, most: int = MOST_TRAITS) -> list[Trait]:
    """The strongest contrasts that hold for most rows, one for a column: of a category, its most over-represented."""
    found = (Trait(measure, cluster) for measure in measures if measure.is_typical(cluster))
    strongest: dict[str, Trait] = {}
    for trait in sorted(found, key=lambda trait: -abs(trait.contrast)):
        if abs(trait.contrast) >= SLIGHT and (trait.measure.level is None or trait.contrast > 0):
            if len(strongest) < most and any(trait.repeats(other) for other in strongest.values()):
                continue
            strongest.setdefault(trait.measure.column, trait)
    clear = [trait for trait in strongest.values() if abs(trait.contrast) >= CLEAR]
    return (clear or list(strongest.values()))[:most]


def descriptions(measures: Sequence[Measure], k: int) -> list[str]:
    """Each cluster's strongest traits. A column with a long name, such as a question, goes by a short one."""
    short = _short_names({measure.column for measure in measures})
    named = [replace(one, column=short[one.column]) if len(one.column) > NAME_LETTERS else one for one in measures]
    return [", ".join(trait.words for trait in traits(named, at)) or "near the average" for at in range(k)]


def figures(measures: Sequence[Measure], k: int) -> list[list[str]]:
    """Each cluster's strongest traits with their figures, under the columns' short names."""
    short = _short_names({measure.column for measure in measures})
    named = [replace(one, column=short[one.column]) for one in measures]
    return [[trait.with_figures for trait in traits(named, at)] or ["Near the average"] for at in range(k)]


def _short_names(columns: set[str]) -> dict[str, str]:
    """Each column by the first few words that tell it from the others: `MntWines` among `MntFruits` is `Wines`."""
    words = {column: _WORDS.findall(_ASIDE.sub("", column)) for column in columns}
    uses = Counter(word for own in words.values() for word in set(map(str.casefold, own)))
    telling = {
        column: [word for word in own if not _FILLER.fullmatch(word) and uses[word.casefold()] < COMMON_WORD]
        for column, own in words.items()
    }
    return {
        column: " ".join(own[:NAME_WORDS]) if any(map(str.isalpha, "".join(own))) else column
        for column, own in telling.items()
    }


def _phrase(trait: Trait, column: str, level_is_telling: bool) -> str:
    level = trait.measure.level
    if level is None and not trait.measure.is_share:
        return f"{'high' if trait.contrast > 0 else 'low'} {column}"
    if level is None or level.casefold() in _NO | _YES:
        return f"no {column}" if trait.contrast < 0 or (level or "").casefold() in _NO else column
    return level if level_is_telling else f"{column}: {level}"


def suggested_names(measures: Sequence[Measure], k: int) -> list[str]:
    """A short name for each cluster from its strongest traits. No two are the same."""
    short = _short_names({measure.column for measure in measures})
    levels = Counter(measure.level for measure in measures)
    names: list[str] = []

    def is_telling(measure: Measure) -> bool:
        """Whether the value says it all, as "Month-to-month" does. An answer needs its question."""
        level = measure.level or ""
        return levels[level] == 1 and any(map(str.isalpha, level)) and "?" not in measure.column

    for cluster in range(k):
        phrases = dict.fromkeys(
            _phrase(trait, short[trait.measure.column], is_telling(trait.measure))
            for trait in traits(measures, cluster)
        )
        first, *others = phrases or ["near the average"]
        name = first[:1].upper() + first[1:]
        for count, phrase in enumerate(others):
            if name in names or (not count and len(f"{name}, {phrase}") <= NAME_LETTERS):
                name += f", {phrase}"
        names.append(f"{name} ({cluster + 1})" if name in names else name)
    return names
