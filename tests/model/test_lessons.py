"""Every claim in the shipped lessons, against what the model computes afresh from the shipped files."""

import re
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.metrics import silhouette_score

from kmeans_gui.model.analysis.profiles.agreement import adjusted_rand, cross_table
from kmeans_gui.model.files.reading import parse_table
from kmeans_gui.model.methods.run import moment_of
from kmeans_gui.model.session import edits, pages, setup_edits
from kmeans_gui.model.session.export.tables import scores_request
from kmeans_gui.model.session.file.document import load_session
from kmeans_gui.model.session.legend import TaggedCentroids
from kmeans_gui.model.session.notes import note_html, typeset
from kmeans_gui.model.session.opening import shipped_lessons
from kmeans_gui.model.session.requests.data import (
    BlockCentresRequest,
    BlocksRequest,
    FeaturesRequest,
    OrderingRequest,
    VatRequest,
)
from kmeans_gui.model.session.requests.findings import AgreementRequest
from kmeans_gui.model.session.requests.profiles import ProfilesRequest
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.requests.runs import ChancesRequest, LabelsRequest, ManyStartsRequest, RunRequest
from kmeans_gui.model.tables import rowsets
from kmeans_gui.model.tables.features import default_setup

fresh = Results()
get = fresh.get
CHECKS = {}
FORMULA = re.compile(r"\$\$.*?\$\$|\$.*?\$")


@cache
def lessons():
    return [load_session(path) for path in shipped_lessons().values()]


@cache
def all_pages():
    return {page.title: (page, stored) for session, stored in lessons() for page in session.pages}


def checks(title):
    return lambda check: CHECKS.setdefault(title, check)


class Shown:
    """What a scene shows, computed afresh, and the words of its note that no check has matched yet."""

    def __init__(self, scene, note="", beside=None):
        self.beside = beside and Shown(beside)
        self.scene, self.setup, self.request = scene, scene.setup, scene.run and scene.run.request
        self.unchecked = FORMULA.sub("", note).replace("*", "").replace("\xa0", " ")
        self.features = get(FeaturesRequest(self.setup))
        self.points = self.features.points
        if self.request:
            self.run, self.labels = get(self.request), get(LabelsRequest(self.request))

    def says(self, *phrases):
        for phrase in phrases:
            assert phrase in self.unchecked
            self.unchecked = self.unchecked.replace(phrase, "…", 1)

    def after(self, edit, *args, **changes):
        return Shown(edit(self.scene, *args, **changes))

    def kept(self, name):
        return self.after(edits.restore_run, next(entry.id for entry in self.scene.runs if entry.name == name))

    def best(self, k, method="kmeans"):
        return self.after(edits.show_run, TaggedCentroids(), RunRequest(self.setup, "best", k, method_name=method))

    @property
    def tagged(self):
        return TaggedCentroids.at(self.run.centroids, self.features, self.scene.run.own_tags)

    @property
    def moment(self):
        return moment_of(self.run, self.scene.view.step)

    def values(self, column):
        return self.setup.table.column(column).numbers

    def known(self, column, label):
        codes, words = self.setup.table.column(column).categories
        return codes == words.index(label)

    def counts(self, column="group"):
        return get(AgreementRequest(self.request, column)).counts

    def misplaced(self, column="group"):
        return len(self.points) - self.counts(column).max(axis=1).sum()

    def names(self, rows):
        return [self.setup.table.column("name").text(row) for row in rows]

    def finds_the_groups(self):
        """Each cluster is one group, but for a point or two at the edges."""
        counts = self.counts()
        return sorted(counts.argmax(axis=1)) == list(range(counts.shape[1])) and self.misplaced() <= 2

    def cost(self, centroids, labels):
        return ((self.points - centroids[labels]) ** 2).sum()

    def labels_at(self, step):
        return get(LabelsRequest(self.request, step))

    @property
    def verdict(self):
        return get(self.scene.sweep).verdict

    def criterion(self, name):
        return next(one for one in self.verdict.criteria if one.name == name)

    @property
    def savings(self):
        """By k, the share of the SSE that the k-th centroid takes away."""
        costs = np.array([record.sse for record in get(self.scene.sweep).records])
        return dict(enumerate(1 - costs[1:] / costs[:-1], 2))

    @property
    def ordering(self):
        return get(OrderingRequest(self.setup))

    @property
    def block_request(self):
        return BlocksRequest(self.setup, self.scene.display.blocks)

    @property
    def blocks(self):
        """The rows of each block that the matrix outlines."""
        return [self.ordering.order[begin:end] for begin, end in get(self.block_request).spans]

    def blocks_are_the_groups(self):
        groups = self.values("group")
        found = sorted(tuple(set(groups[rows])) for rows in self.blocks)
        return found == [(group,) for group in np.unique(groups)] and sum(map(len, self.blocks)) > 0.99 * len(groups)

    def from_blocks(self):
        return self.after(
            edits.place, fresh.get(BlockCentresRequest(self.block_request.setup, self.block_request.count))
        )

    def shades(self, groups, *, improved=False):
        """The cells of the matrix within `groups`, and those between them."""
        ordered = groups[self.ordering.order]
        matrix, same = get(VatRequest(self.setup)).image(len(ordered), improved=improved), ordered[:, None] == ordered
        return matrix[same], matrix[~same]

    def crossings(self, groups):
        """How often the walk goes from one group to another."""
        return np.count_nonzero(np.diff(groups[self.ordering.order].astype(int)))

    @property
    def outliers(self):
        return get(scores_request(self.scene)).outliers

    @property
    def planted(self):
        return ~self.known("truth", "normal")

    @property
    def caught(self):
        return f"{self.outliers.flagged[self.planted].sum()} of the {self.planted.sum()}"

    def flags_just_the_planted(self):
        return np.array_equal(self.outliers.flagged, self.planted)


def shown(title):
    page, _ = all_pages()[title]
    return Shown(page.scene, f"{page.note} {page.answer}", page.beside)


def same_clusters(one, other):
    return adjusted_rand(cross_table(one.labels, other.labels, one.run.k, other.run.k)) == 1


def gap_between(points, others):
    return cdist(points, others).min()


@checks("Learning without answers")
def without_answers(page):
    page.says(f"of {len(page.points)} penguins", f"of {len(page.points) - page.misplaced('species')} birds")
    assert len(page.setup.columns) == 2 and "species" not in page.setup.columns
    assert sorted(tag.name.split()[-1] for tag in page.scene.run.tags) == ["Adelie", "Chinstrap", "Gentoo"]


@checks("Start with a guess")
def start_with_a_guess(page):
    page.says(f"{len(page.points)} pairs of numbers")
    assert page.moment.position == 0 and page.run.k == 5
    assert page.run.costs[0] > 5 * page.run.sse
    assert not page.scene.display.ghosts  # they would give the bet away


@checks("Step one: assign")
def assign(page):
    squares = cdist(page.points, page.run.history[0], "sqeuclidean")
    assert page.moment.position == 1 and page.scene.display.lines
    assert np.array_equal(page.labels_at(0), squares.argmin(axis=1))
    page.says(f"For now it is {squares.min(axis=1).sum():,.0f}")
    assert page.cost(page.run.history[1], page.labels_at(0)) < 0.9 * page.run.costs[0]


@checks("Step two: move")
def move(page):
    assert page.moment.position == 2 and page.scene.display.trails and page.scene.display.regions
    np.testing.assert_allclose(page.run.history[1], [page.points[page.labels_at(0) == c].mean(0) for c in range(5)])
    assert np.count_nonzero(page.labels_at(0) != page.labels_at(1)) > 10


@checks("And again")
def and_again(page):
    assert page.moment.position == 3 and page.run.iterations > 2
    page.says(f"{np.count_nonzero(page.labels_at(0) != page.labels_at(1))} points change cluster")
    page.says(f"down to {page.cost(page.run.history[1], page.labels_at(1)):,.0f}")


@checks("Why it must stop")
def why_it_must_stop(page):
    run, halves = page.run, range(2 * page.run.iterations + 1)
    costs = [page.cost(run.history[(half + 1) // 2], page.labels_at(half // 2)) for half in halves]
    assert (np.diff(costs) <= 0).all() and run.stop == "converged" and page.finds_the_groups()
    page.says(f"{run.iterations} iterations, to an SSE of {costs[-1]:,.0f}")


@checks("Another distance")
def another_distance(page):
    centroids = page.run.centroids
    assert np.array_equal(page.labels, cdist(page.points, centroids, "cityblock").argmin(axis=1))
    np.testing.assert_allclose(centroids, [np.median(page.points[page.labels == c], axis=0) for c in range(5)])


@checks("Now by hand")
def now_by_hand(page):
    names, starts = page.names(range(8)), [0, 3, 6]
    page.says(
        "from A1, A4 and A7", *(f"{name} ({x:g}, {y:g})" for name, (x, y) in zip(names, page.points, strict=True))
    )
    squares = cdist(page.points, page.points[starts], "sqeuclidean")
    assert list(squares.argmin(axis=1)) == [0, 2, 1, 1, 1, 1, 2, 1]
    page.says("A1 stays alone, A2 joins A7, and the rest join A4", f"SSE is {squares.min(axis=1).sum():g}")
    assert page.request is None  # its regions and its SSE would give the answer away


@checks("By hand: assign")
def assign_by_hand(page):
    assert page.setup == shown("Now by hand").setup and page.moment.position == 1
    assert np.array_equal(page.run.history[0], page.points[[0, 3, 6]])
    page.says(f"add up to {page.cost(page.run.history[0], page.labels_at(0)):g}")


@checks("By hand: move")
def move_by_hand(page):
    assert page.request == shown("By hand: assign").request and page.moment.position == 2
    page.says(f"falls to {page.cost(page.run.history[1], page.labels_at(0)):g}")
    page.says(f"down to {page.cost(page.run.centroids, page.labels):.2f}")
    assert not page.scene.display.regions  # they would give the answer away


@checks("A good start")
def good_start(page):
    assert page.finds_the_groups() and (np.diff(page.run.costs) <= 0).all()
    assert list(cdist(page.run.history[0], page.run.centroids).argmin(axis=1)) == [0, 1, 2, 3, 4]
    page.says(f"SSE of {page.run.sse:,.0f}")


@checks("A bad start")
def bad_start(page):
    good, holds = shown("A good start"), page.counts() > 10
    assert page.setup == good.setup and page.run.k == good.run.k and page.run.stop == "converged"
    assert sorted(holds.sum(axis=0)) == sorted(holds.sum(axis=1)) == [1, 1, 1, 1, 2]
    page.says(f"{page.run.sse / good.run.sse:.1f} times as high", "drag centroid 4")
    top_left = good.run.centroids[(good.run.centroids @ [-1, 1]).argmax()]
    assert page.after(edits.place, page.tagged.moved(3, tuple(top_left))).finds_the_groups()


@checks("Many starts")
def many_starts(page):
    starts = page.scene.many_starts
    ends = get(starts)
    assert (starts.first.origin, starts.first.k) == ("random_rows", 5)
    assert ends[0].record.sse == pytest.approx(page.best(5).run.sse) and ends[1].record.sse > 2 * ends[0].record.sse
    page.says(f"{starts.count} runs", f"{len(ends)} different ends", f"{ends[0].times} of them found the best")


@checks("Which needs fewer iterations?")
def fewer_iterations(page):
    quick, costs = page.beside, page.run.costs
    assert page.setup == quick.setup and same_clusters(page, quick) and page.run.iterations > 5 * quick.run.iterations
    page.says(f"B, in {quick.run.iterations} iterations against {page.run.iterations}.")
    crawling = (costs[1:] > 0.99 * costs[:-1]) & (costs[1:] > 2 * costs[-1])
    assert crawling.sum() >= 8


@checks("k-means++")
def plus_plus(page):
    start, view = page.run.history[0], page.scene.view
    squares = cdist(page.points, start, "sqeuclidean")
    assert (page.request.origin, view.step, view.picks) == ("kmeans++", 0, 1)
    np.testing.assert_allclose(get(ChancesRequest(page.request, 1)).chances, squares[:, 0] / squares[:, 0].sum())
    assert len(set(page.values("group")[squares.argmin(axis=0)])) == page.run.k


@checks("Pick by pick")
def pick_by_pick(page):
    assert page.request == shown("k-means++").request and page.scene.view.picks == 3 == page.run.k - 2
    groups = page.values("group")
    without = ~np.isin(groups, groups[cdist(page.run.history[0, :3], page.points).argmin(axis=1)])
    assert len(set(groups[without])) == 2 and get(ChancesRequest(page.request, 3)).chances[without].sum() > 0.85
    assert page.finds_the_groups()


@checks("Better than luck")
def better_than_luck(page):
    best = page.after(edits.find_best_fit, page.tagged)
    assert best.finds_the_groups() and not page.finds_the_groups()
    plain, spread = (
        sum(
            end.times
            for end in get(ManyStartsRequest(RunRequest(page.setup, origin, 12), 100))
            if end.record.sse < 1.01 * best.run.sse
        )
        for origin in ("random_rows", "kmeans++")
    )
    page.says(f"Of 100 random starts on these {best.run.k} groups, only {plain} find", f"succeeds {spread} times")
    assert 1.5 * plain < spread and plain < get(shown("Many starts").scene.many_starts)[0].times * 5


@checks("More is always cheaper")
def always_cheaper(page):
    page.says(f"k = {page.run.k} beats")
    assert min(page.savings.values()) > 0
    assert page.counts().shape[1] == 4 and page.misplaced() <= 2


@checks("A clear elbow")
def clear_elbow(page):
    page.says(f"fourth cuts the SSE by {page.savings[4]:.0%}", f"fifth by only {page.savings[5]:.0%}", "all say 4")
    assert {page.verdict.elbow, *(one.choice for one in page.verdict.criteria)} == {4}
    assert page.criterion("BIC") and page.finds_the_groups()


@checks("The silhouette")
def silhouette(page):
    curve = page.criterion(page.scene.display.criterion)
    page.says("Near 1", f"peaks at k = {curve.ks[np.argmax(curve.values)]}")
    assert max(curve.values) == pytest.approx(silhouette_score(page.points, page.labels), rel=1e-4)


@checks("A misleading elbow")
def misleading_elbow(page):
    page.says(f"elbow at k = {page.run.k}?", f"second centroid cuts the SSE by {page.savings[2]:.0%}")
    page.says(f"silhouette votes for {page.criterion('Silhouette').choice} as well", f"lands on {page.verdict.elbow}")
    assert page.savings[2] > 0.9 and page.criterion("Silhouette").choice == page.run.k == 2


@checks("Ask for a second opinion")
def second_opinion(page):
    page.says(f"what is left by {page.savings[6]:.0%}", f"seventh by only {page.savings[7]:.0%}", "peaks at 6")
    assert page.criterion(page.scene.display.criterion).choice == 6
    assert list(page.run.sizes) == [60] * 6 and list(page.best(2).run.sizes) == [180] * 2


@checks("No clusters at all")
def no_clusters(page):
    assert page.run.k == 5 and page.run.sizes.min() > 50 and page.verdict.elbow is None
    apart = [gap_between(page.points[page.labels == c], page.points[page.labels != c]) for c in range(5)]
    assert max(apart) < np.quantile(page.ordering.joins, 0.9)


@checks("Better than chance?")
def better_than_chance(page):
    gap, clear = page.criterion(page.scene.display.criterion), shown("A clear elbow").criterion("Gap statistic")
    assert 1 not in page.criterion("Silhouette").ks and gap.choice == page.verdict.suggested_k == 1
    page.says(f"reached {max(clear.values):.1f}", "chooses k = 1")
    assert max(gap.values) < gap.values[0] + 0.01


@checks("A table of distances")
def table_of_distances(page):
    table, pairs = cdist(page.points, page.points), combinations(range(3), 2)
    page.says(f"{len(table)} × {len(table)}")
    page.says(*("{} and {} are {:g} apart".format(*page.names(pair), table[pair]) for pair in pairs))


@checks("The walk")
def the_walk(page):
    table, order, at = cdist(page.points, page.points), page.ordering.order, page.scene.view.walk
    assert len(order) == 7 and table[order[0]].max() == table.max()
    for step in range(1, 7):
        assert table[order[:step], order[step]].min() == table[np.ix_(order[:step], order[step:])].min()
    page.says(f"leap {table[order[: at + 1], order[at + 1]].min():.1f} to {page.names(order)[at + 1]}.")
    assert [len(rows) for rows in page.blocks] == [at + 1, 4]


@checks("The walk as an algorithm")
def prim(page):
    shortest = minimum_spanning_tree(cdist(page.points, page.points)).sum()
    assert page.scene.view.walk == 0 and page.ordering.joins.sum() == pytest.approx(shortest)


@checks("Shuffled")
def shuffled(page):
    page.says(f"{len(page.points)} points in three")
    assert page.scene.display.matrix == "shuffled" and len(page.blocks) == 3


@checks("Ordered")
def ordered(page):
    assert page.setup == shown("Shuffled").setup and page.scene.display.blocks is None
    page.says("of {}, {} and {} points".format(*map(len, page.blocks)))
    started = page.from_blocks()
    within, between = page.shades(started.labels)
    assert started.crossings(started.labels) == 2 and within.max() < between.min()


@checks("Crisp blocks")
def crisp(page):
    page.says(f"{len(page.points)} points")
    groups = page.best(3).labels
    within, between = page.shades(groups)
    assert len(page.blocks) == 3 and page.crossings(groups) == 2 and within.max() < between.min()


@checks("Fuzzy blocks")
def fuzzy(page):
    cut, tight = page.after(edits.find_best_fit, TaggedCentroids()), shown("Crisp blocks").best(3)
    assert cdist(cut.run.centroids, tight.run.centroids).min(axis=1).max() < 4
    within, between = page.shades(cut.labels)
    assert len(page.blocks) == 3 and page.crossings(cut.labels) > 6 and np.median(within) > between.min()


@checks("Which VAT belongs to which data?")
def which_vat(page):
    _, (first, _) = pages.exhibits(all_pages()["Which VAT belongs to which data?"][0], revealed=True)
    page.says(f"{first.caption[0]} is {first.caption[-1]}.")
    one, other, large = (page.beside.points[rows] for rows in sorted(page.beside.blocks, key=len))
    assert [len(rows) for rows in page.blocks] == [60] * 3 and len(large) > 3 * len(other)
    assert cdist(one, other).mean() < 0.6 * min(cdist(one, large).mean(), cdist(other, large).mean())


@checks("Three species, two blocks")
def iris_blocks(page):
    small, large = sorted(page.blocks, key=len)
    setosa, versicolor, virginica = (page.known("species", name) for name in ("setosa", "versicolor", "virginica"))
    page.says(f"{len(page.points)} irises", f"the {setosa.sum()} setosa")
    assert set(small) == set(np.flatnonzero(setosa)) and set(large) == set(np.flatnonzero(versicolor | virginica))
    touch = gap_between(page.points[versicolor], page.points[virginica])
    assert touch < np.median(page.ordering.joins) < gap_between(page.points[setosa], page.points[~setosa]) / 4


@checks("One column shouts")
def one_column_shouts(page):
    incomes, scores = page.points.T
    page.says(f"Incomes span {np.ptp(incomes):,.0f}", f"scores only {np.ptp(scores):.0f}")
    assert np.count_nonzero(np.diff(page.labels[np.argsort(incomes)])) == 4 == page.run.k - 1


@checks("Give each an equal voice")
def equal_voice(page):
    raw = page.kept("Unscaled")
    np.testing.assert_allclose(page.points, (raw.points - raw.points.mean(axis=0)) / raw.points.std(axis=0))
    page.says(
        f"Unscaled, {raw.misplaced('segment')} of the {len(page.points)}", f"Scaled: {page.misplaced('segment')}."
    )
    assert page.misplaced("segment") < 5 and page.run.k == 5


@checks("Wine, unscaled")
def wine_unscaled(page):
    share = page.values("proline").var() / page.points.var(axis=0).sum()
    page.says(f"{len(page.points)} wines", f"in {page.points.shape[1]} ways", f"proline, has {share:.1%}")
    page.says(f"{page.misplaced('cultivar')} wines sit")
    assert page.counts("cultivar").shape == (3, 3) and page.misplaced("cultivar") > len(page.points) / 4


@checks("Wine, scaled")
def wine_scaled(page):
    page.says(f"all {page.points.shape[1]} columns", f"only {page.misplaced('cultivar')} wines")
    assert page.misplaced("cultivar") < 10 and "cultivar" not in page.setup.columns
    opened = parse_table("even,tail\n" + "\n".join(f"{row % 7 + 0.5},{1.2**row}" for row in range(60)), "opened")
    even, tail = get(FeaturesRequest(default_setup(opened))).points.T
    assert page.setup.scaling == "zscore" and even.std() == pytest.approx(1)
    assert np.corrcoef(tail, range(60))[0, 1] > 0.99


@checks("When not to scale")
def when_not_to_scale(page):
    plain, scaled = page.misplaced("species"), page.kept("Scaled").misplaced("species")
    page.says(f"Unscaled, {plain} flowers", f"Scaled, it is {scaled}.")
    assert plain < scaled and all(name.endswith("(cm)") for name in page.setup.columns)
    widest = page.setup.columns[page.points.var(axis=0).argmax()]
    alone = page.after(setup_edits.change_setup, TaggedCentroids(), columns=(widest,)).best(3)
    assert widest.startswith("petal length") and alone.misplaced("species") < scaled


@checks("Learn what is normal")
def what_is_normal(page):
    page.says(f"{len(page.points)} made-up")
    assert page.planted.sum() == 6 and page.run.k == 3 == page.verdict.suggested_k and "truth" not in page.setup.columns
    assert page.outliers.distances[page.planted].min() > page.outliers.distances[~page.planted].max()


@checks("Find the intruder")
def find_the_intruder(page):
    page.says(f"above {page.outliers.threshold:g} it gets a ring", f"{page.caught} intruders")
    assert page.flags_just_the_planted()


@checks("Find the fraud")
def find_the_fraud(page):
    page.says(f"{len(page.points)} payments", f"{page.caught} frauds")
    oddest = [page.setup.columns[column] for column in page.outliers.columns[page.planted]]
    hidden = [name for name in oddest if name not in page.scene.display.axes]
    assert page.flags_just_the_planted() and page.run.k == 4 and hidden[0].startswith("distance from home")


@checks("Odd only together")
def odd_only_together(page):
    (row,) = np.flatnonzero(rowsets.as_mask(page.scene.view.selection, len(page.points)))
    amounts, hours = page.values("amount"), page.values("hour of day")
    page.says(f"payment of {amounts[row]:.0f}", f"soon after {int(hours[row])} in the morning")
    assert page.planted[row] and page.outliers.flagged[row]
    honest = ~page.planted
    for values, habit in (amounts, honest & (hours > 20.5)), (hours, honest & (hours < 10.5)):
        assert 0.05 < np.mean(values[habit] < values[row]) < 0.95
    assert ((page.points[honest] < page.points[row]).sum(axis=0) > 10).all()
    assert ((page.points[honest] > page.points[row]).sum(axis=0) > 10).all()


@checks("Too few clusters")
def too_few(page):
    page.says(f"only {page.caught} are flagged")
    assert page.run.k == 1 and page.outliers.flagged[page.planted].sum() <= 3
    for one, other in combinations(page.best(3).tagged.centroids, 2):
        assert page.after(edits.place, page.tagged.added(one).added(other)).flags_just_the_planted()


@checks("Too many clusters")
def too_many(page):
    page.says(f"k = {page.run.k}", f"only {page.caught}.", f"flags all {page.planted.sum()}")
    own = np.isin(page.labels, np.flatnonzero(page.run.sizes < 5))
    assert own.any() and page.planted[own].all() and not page.outliers.flagged[own].any()
    assert page.after(edits.with_display, outlier_method="neighbours").flags_just_the_planted()


@checks("Two moons")
def two_moons(page):
    page.says(f"{page.misplaced()} of the {len(page.points)} points")
    sides = np.where(page.values("group") == 1, 1, -1)[:, None] * np.column_stack([page.points, np.ones(600)])
    assert linprog(np.zeros(3), A_ub=sides, b_ub=-np.ones(600), bounds=(None, None)).status == 2  # no such line
    assert all(
        end.record.sse > page.run.sse * (1 - 1e-9)
        for end in get(ManyStartsRequest(RunRequest(page.setup, "random_rows", 2)))
    )
    within, between = page.shades(page.values("group"))
    assert within.max() > np.median(between)


@checks("What iVAT sees")
def what_ivat_sees(page):
    within, between = page.shades(page.values("group"), improved=True)
    assert page.blocks_are_the_groups() and 2 * within.max() < between.min()
    assert all(np.bincount(page.labels[rows], minlength=2).min() > 30 for rows in page.blocks)


@checks("Rings")
def rings(page):
    assert page.blocks_are_the_groups()
    np.testing.assert_allclose(page.counts() / page.counts().sum(axis=0), 0.5, atol=0.12)
    inner, outer = (page.points[rows] for rows in sorted(page.blocks, key=len))
    assert inner.std(axis=0).max() < outer.std(axis=0).min() / 2
    np.testing.assert_allclose(inner.mean(axis=0), outer.mean(axis=0), atol=2)


@checks("Stretched groups")
def stretched(page):
    started = page.from_blocks()
    page.says(f"SSE of {page.run.sse:,.0f}")
    assert page.blocks_are_the_groups() and len(page.blocks) == 3
    assert page.misplaced() > len(page.points) / 5
    assert started.finds_the_groups() and started.run.sse > 1.05 * page.run.sse


@checks("A crowd and two villages")
def crowd(page):
    counts = page.counts()
    page.says(f"the {counts[:, 0].sum()} points of the large group")
    assert sorted((counts > 10).tolist()) == [[False, True, True], [True, False, False], [True, False, False]]
    assert page.blocks_are_the_groups() and counts[:, 0].sum() > 5 * counts[:, 1:].sum()


@checks("iVAT can fail too")
def bridge(page):
    across = page.points[:, 0] - 50
    span = np.abs(across) < 7
    within, between = page.shades(across > 0, improved=True)
    assert np.median(between) < 1.2 * np.median(within)
    assert len(set(zip(page.labels[~span], across[~span] > 0, strict=True))) == 2
    erased = page.after(setup_edits.erase, page.tagged, rowsets.pack(np.flatnonzero(span)))
    within, between = erased.shades(erased.points[:, 0] > 50, improved=True)
    assert len(erased.blocks) == 2 and 2 * within.max() < between.min()


@checks("Give each cluster a shape")
def mixture(page):
    page.says(f"k-means misplaced {page.best(3).misplaced()} points")
    weights, covariances = (page.run.parameters[name][-1] for name in ("weights", "covariances"))
    parts = zip(weights, page.run.centroids, covariances, strict=True)
    likely = [weight * multivariate_normal(mean, covariance).pdf(page.points) for weight, mean, covariance in parts]
    assert np.array_equal(page.labels, np.argmax(likely, axis=0)) and page.misplaced() == 0


@checks("Expect, then maximise")
def expect_then_maximise(page):
    hard = page.best(3)
    np.testing.assert_allclose(page.run.history[0], hard.run.centroids, atol=0.06)
    assert page.request.method_name == "mixture" and page.moment.position == 1 and page.finds_the_groups()
    spreads = [page.points[page.values("group") == group].std(axis=0).sum() for group in (1, 2, 3)]
    assert np.sort(hard.counts()[:, np.argmax(spreads)])[:2].sum() == hard.misplaced() > 20


@checks("Follow the short links")
def short_links(page):
    assert page.request.method_name == "linkage" and page.misplaced() == 0
    assert page.moment.position and not page.moment.at_end and page.setup.table.name.startswith("Moons")


@checks("A mixture is no cure for curves")
def no_cure(page):
    page.says(f"misplaces {page.misplaced()} of these {len(page.points):,} points")
    assert (page.request.method_name, page.beside.request.method_name) == ("mixture", "linkage")
    assert page.misplaced() > len(page.points) / 4 and page.beside.misplaced() == 0


@checks("Linkage needs a gap")
def needs_a_gap(page):
    page.says(f"Linkage misplaces {page.beside.misplaced()} points", f"k-means only {page.misplaced()}.")
    assert (page.request.method_name, page.beside.request.method_name) == ("kmeans", "linkage")
    assert page.beside.misplaced() > 1.5 * page.misplaced()


@checks("When there are no groups")
def no_groups(page):
    explained = 1 - page.run.sse / (page.points.var(axis=0).sum() * len(page.points))
    page.says(f"these {page.run.k} explain {explained:.0%}")
    assert (page.verdict.status, page.verdict.suggested_k) == ("continuum", page.run.k)


@checks("Which one, then?")
def which_one(page):
    page.says(f"{page.verdict.method.capitalize()}, with k = {page.verdict.suggested_k}")
    assert page.request is None and page.best(2, "linkage").misplaced() == 0
    assert min(page.best(2, method).misplaced() for method in ("kmeans", "mixture")) > len(page.points) / 5


@checks("Customers")
def customers(page):
    page.says(f"{len(page.points)} different letters")
    assert page.setup.columns == ("age", "income", "spending score")
    known = shown("People are not centroids").setup.table.column("segment")
    assert [page.scene.run.tags[label].name.lower() for label in page.labels] == [*map(known.text, range(400))]
    found = np.array([measure.contrasts for measure in get(ProfilesRequest(page.request)).clustered]).T
    contrasts = {tag.name: own for tag, own in zip(page.scene.run.tags, found, strict=True)}
    assert len(contrasts) == 5
    assert (contrasts["Affluent savers"][1:] * [1, -1] > 0.9).all()
    assert (contrasts["Young spenders"] * [-1, -1, 1] > 0.9).all()


@checks("People are not centroids")
def people(page):
    cluster = page.labels == [tag.name for tag in page.scene.run.tags].index("Careful pensioners")
    assert "age" not in page.setup.columns and np.array_equal(cluster, page.known("segment", "careful pensioners"))
    page.says(f"average {page.values('age')[cluster].mean():.0f} years")


@checks("Pixels")
def pixels(page):
    page.says(f"has {len(page.points):,} of them")
    assert page.setup.columns == ("red", "green", "blue") and page.run.k == 4
    start, end = page.run.history[0], page.run.centroids
    assert not np.ptp(start, axis=1).any() and np.ptp(end, axis=1).min() > 20 and page.moment.position == 1
    assert page.run.costs[0] > 5 * page.run.sse and page.run.iterations > 10


@checks("Sixteen colours")
def sixteen_colours(page):
    kept = 1 - page.run.sse / (page.points.var(axis=0).sum() * len(page.points))
    page.says(f"{len(np.unique(page.points @ [65536, 256, 1])):,} different", f"These {page.run.k} keep {kept:.0%}")
    page.says(f"{np.log2(page.run.k):g} bits in place of {8 * page.points.shape[1]}: a sixth")


@checks("Digits")
def digits(page):
    page.says(f"{len(page.points):,} handwritten", f"its {page.points.shape[1]} pixels")
    assert page.moment.position == 0 and page.run.k == 10
    assert cdist(page.run.history[0], page.points).min(axis=1).max() < 1e-6
    means = [page.points[page.labels == c].mean(axis=0) for c in range(10)]
    np.testing.assert_allclose(page.run.centroids, means, atol=1e-6)


@checks("Reading without a teacher")
def without_a_teacher(page):
    counts, total = page.counts("digit"), len(page.points)
    page.says(f"{counts.max(axis=1).sum() / total:.0%} of the images", f"Guessing gets {1 / counts.shape[1]:.0%}")
    assert "digit" not in page.setup.columns and counts[np.isin(counts.argmax(axis=1), [4, 7]), 9].sum() > total / 20
    means = np.array([page.points[page.values("digit") == digit].mean(axis=0) for digit in range(10)])
    assert set(cdist(means, means)[9].argsort()[1:3]) == {4, 7}


def test_nine_lessons_ship_and_every_page_has_its_check():
    assert len(lessons()) == 9
    assert [page.title for session, _ in lessons() for page in session.pages] == list(CHECKS)
    assert sum(path.stat().st_size for path in shipped_lessons().values()) < 2_500_000


@pytest.mark.parametrize("title", CHECKS)
def test_the_note_is_true(title):
    page = shown(title)
    CHECKS[title](page)
    assert not re.search(r"\d", page.unchecked), "a number in the note is not checked"


@pytest.mark.parametrize("title", CHECKS)
def test_the_page_is_short_and_its_formulas_can_be_set(title):
    page, _ = all_pages()[title]
    words = f"{page.note}\n\n{page.answer}"
    assert page.stored == page.scene and len(words.split()) <= 75 and len(page.subjects) in (1, 2)
    assert page.scene.view.panels == ("lesson", *(subject for subject in page.subjects if subject != "canvas"))
    assert "$" not in note_html(words, lambda tex, displayed: typeset(tex, displayed) and "formula", unbroken="k-me")


@pytest.mark.parametrize("title", CHECKS)
def test_the_page_brings_the_results_that_it_shows(title):
    """Only to within rounding, as the last digits of a result depend on the processor."""
    page, stored = all_pages()[title]
    for scene in filter(None, (page.scene, page.beside)):
        for entry in scene.runs:
            saved, new = stored.peek(entry.request), get(entry.request)
            assert saved.cost == pytest.approx(new.cost, rel=1e-3 if entry.request.is_best else 1e-6)
            assert entry.request.is_best or saved.iterations == new.iterations
        if starts := scene.many_starts:
            assert [end.times for end in stored.peek(starts)] == [end.times for end in get(starts)]
        if "elbow" in page.subjects:
            saved, new = stored.peek(scene.sweep), get(scene.sweep)
            assert [one.sse for one in saved.records] == pytest.approx([one.sse for one in new.records], rel=0.01)
            assert (saved.verdict.sentence, saved.verdict.elbow) == (new.verdict.sentence, new.verdict.elbow)
            assert saved.verdict.explained == pytest.approx(new.verdict.explained, rel=1e-3)
        if "vat" in page.subjects:
            saved, new = stored.peek(OrderingRequest(scene.setup)), get(OrderingRequest(scene.setup))
            np.testing.assert_allclose(np.sort(saved.joins), np.sort(new.joins))
