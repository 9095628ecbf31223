"""Segments and their report from the command line."""

import csv
import html
import json
import re
import shlex

import numpy as np
import pytest

from kmeans_gui.cli.command import run as kmeans_cli
from tests.model.business import ANSWERS, write_customers


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_customers(tmp_path / "in.csv")

    def call(*arguments, status=0):
        assert kmeans_cli([*map(str, arguments), "--json"]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return call


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_every_column_is_described_beside_all_rows(run, tmp_path):
    found = run("in.csv", "--out", "o.csv", "--summary", "s.csv")
    rows = rows_of(tmp_path / "o.csv")
    groups = [[row for row in rows if row["cluster"] == str(number)] for number in found["numbers"]]
    assert (found["k"], found["transforms"]) == (3, {"spend": "log"})
    rates = [np.mean([int(row["response"]) for row in group]) for group in groups]
    assert found["means"]["response"] == {"all": pytest.approx(0.3), "clusters": pytest.approx(rates)}
    assert sorted(found["shares"]["region"]["North"]["clusters"]) == [0, 0, 0.5]
    assert [float(row["response mean"]) for row in rows_of(tmp_path / "s.csv")] == pytest.approx(rates)


def test_the_reports_own_command_repeats_it(run, tmp_path):
    settings = "--weight", "age=2", "--transform", "spend=linear", "--order", "opinion=agree<neutral<disagree"
    first = run("in.csv", "-k", 2, *settings, "--where", "region!=East", "--report", "r.html")
    command = html.unescape(re.search("<code>(.*)</code>", (tmp_path / "r.html").read_text())[1])
    assert run(*shlex.split(command)[1:])["centroids"] == first["centroids"]
    assert first["rows_used"] < 300 and first["centroids"][0][-1] in ANSWERS


def test_the_report_holds_no_rows_values_unless_asked(run, tmp_path):
    with (tmp_path / "in.csv").open("a") as file:
        file.write("Rare Name,987.65,43210987,765.4,Atlantis,Agree,1\n")
    run("in.csv", "-k", 4, "--scale", "zscore", "--report", "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "Too few rows" in page and not re.search("Rare Name|Atlantis|987\\.6|43,?210|person", page)
    assert not re.search(r"<script|(src|href)=.?(https?:)?//", page)
    run("in.csv", "-k", 3, "--outliers", 1, "--report", "r.html")
    assert re.search(r"987\.65|43210987|765\.4", (tmp_path / "r.html").read_text())


def test_a_survey_is_clustered_by_its_answers_and_an_unseen_one_is_named(run, tmp_path):
    lines = [[ANSWERS[(at + question) % 3] for question in range(4)] for at in range(60)]
    lines[5][0] = ""
    text = "q1,q2,q3,q4,Churn\n" + "".join(
        f"{','.join(line)},{['No', 'Yes'][at % 2]}\n" for at, line in enumerate(lines)
    )
    (tmp_path / "s.csv").write_text(text)
    (tmp_path / "new.csv").write_text(text + "Perhaps,Neutral,Agree,Disagree,No\n")
    found = run("s.csv", "-k", 3, "--check", "new.csv")
    assert (found["features"], found["sizes"]) == (["q1", "q2", "q3", "q4"], [20, 20, 20])
    assert sum(found["new_data"]["sizes"]) == 61 and '"Perhaps"' in " ".join(found["new_data"]["notes"])


def test_thousands_in_a_checked_file_are_read_as_the_fitted_ones_were(run, tmp_path):
    (tmp_path / "a.csv").write_text(
        "x,value\n" + "".join(f"{at % 3},{300 + at}K\n{at % 3},{2 + at / 100}M\n" for at in range(20))
    )
    (tmp_path / "b.csv").write_text("x,value\n" + "".join(f"{at % 3},{2000 + at}K\n" for at in range(9)))
    assert run("a.csv", "-k", 2, "--columns", "value", "--check", "b.csv")["new_data"]["sizes"] == [0, 9]


def test_a_missing_value_code_is_no_answer(run, tmp_path):
    (tmp_path / "q.csv").write_text(
        "a,b\n" + "".join(f"{at % 5 + 1 if at % 9 else -999},{at * at}\n" for at in range(60))
    )
    assert list(run("q.csv", "-k", 2, "--transform", "a=ordered")["shares"]["a"]) == ["1", "2", "3", "4", "5"]


def test_a_segments_only_value_stays_out_of_the_report(run, tmp_path):
    lines = (
        f"{at // 20 * 9 + at % 7 / 9},{1000 + at * at if at < 20 else 7777 if at == 30 else ''}\n" for at in range(40)
    )
    (tmp_path / "b.csv").write_text("x,bonus\n" + "".join(lines))
    run("b.csv", "-k", 2, "--columns", "x", "--report", "r.html")
    assert "bonus" in (page := (tmp_path / "r.html").read_text()) and "7,777" not in page


def test_the_reports_command_reads_the_file_as_it_was_read(run, tmp_path):
    (tmp_path / "g.csv").write_text("x;y\n" + "".join(f"{at % 3},{at:03};{at % 4 or 77}\n" for at in range(40)))
    first = run("g.csv", "-k", 2, "--decimal", ",", "--missing", "77", "--where", "x<1,125", "--report", "r.html")
    command = html.unescape(re.search("<code>(.*)</code>", (tmp_path / "r.html").read_text())[1])
    assert run(*shlex.split(command)[1:])["rows_used"] == first["rows_used"] < 30


def test_a_centre_of_nothing_is_zero(run, tmp_path):
    (tmp_path / "z.csv").write_text(
        "a,b\n" + "".join(f"{0 if at % 2 else 0.1 * at},{at % 2 * 7.3}\n" for at in range(30))
    )
    assert 0.0 in [centre[0] for centre in run("z.csv", "-k", 2)["centroids"]]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--where", "spend"], "has none of"),
        (["--where", "region<North"], "holds text"),
        (["--where", "spend<0"], "leave no row"),
        (["--weight", "age=heavy"], "Give a number"),
        (["--weight", "age=0"], "above 0"),
        (["--transform", "region=log"], "Choose among"),
        (["--order", "opinion=Agree<Maybe"], "'Maybe'"),
        (["--columns", "age,name"], "too many for a category"),
        (["--report", "r.pdf"], "ends in .html"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(run, arguments, cause):
    assert cause in run("in.csv", *arguments, status=2)


def write_columns(path, **columns):
    lines = [",".join(columns), *(",".join(map(str, row)) for row in zip(*columns.values(), strict=True))]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def skewed(rows, seed=0):
    rng = np.random.default_rng(seed)
    return {name: rng.lognormal(3, 1, rows).round(2) for name in "abcdef"}


def test_slips_are_flagged_in_a_logged_column_and_its_honest_tail_is_not(run, tmp_path):
    columns = skewed(600)
    write_columns(tmp_path / "honest.csv", **columns)
    assert run("honest.csv", "-k", 2, "--outliers", 1)["outliers"]["flagged"] == 0
    columns["c"][[7, 70]] = columns["c"].max() * np.array([40, 20])
    write_columns(tmp_path / "slips.csv", **columns)
    own = run("slips.csv", "-k", 2, "--outliers", 2)
    assert own["transforms"]["c"] == "log"
    checked = (run(fitted, "-k", 2, "--check", "slips.csv")["new_data"] for fitted in ("honest.csv", "slips.csv"))
    for found in own["outliers"], *checked:
        assert found["flagged"] == 2
        assert [(odd["row"], odd["column"]) for odd in found["oddest"][:2]] == [(8, "c"), (71, "c")]


def test_odd_rows_are_named_and_a_common_value_is_not_blamed_alone(run, tmp_path):
    at = np.arange(400)
    flags = {name: np.where(at == 0, first, at % 2) for name, first in zip("pqrs", (0, 0, 1, 1), strict=True)}
    write_columns(tmp_path / "t.csv", name=[f"person {one}" for one in at], **flags)
    [odd] = run("t.csv", "-k", 2, "--outliers", 1, "--report", "r.html")["outliers"]["oddest"]
    assert (odd["id"], odd["combination"]) == ("person 0", True)
    assert re.search("person 0</td>.*A combination with", (tmp_path / "r.html").read_text(encoding="utf-8"))
    write_columns(tmp_path / "new.csv", **flags | {"p": np.full(400, 7)})
    assert not run("t.csv", "-k", 2, "--check", "new.csv")["new_data"]["oddest"][0]["combination"]


def test_one_row_does_not_name_a_segment(run, tmp_path):
    rng, segment = np.random.default_rng(0), np.repeat([0, 1, 2], [330, 180, 90])
    spend = (np.array([400, 2500, 12000])[segment] * rng.lognormal(0, 0.3, 600)).round()
    spend[400] = 950_000
    discount = (np.array([2, 8, 20])[segment] + rng.normal(0, 0.5, 600)).round(1)
    write_columns(tmp_path / "t.csv", spend=[f"€{one}" for one in spend], discount=[f"{one}%" for one in discount])
    found = run("t.csv", "-k", 3, "--weight", "discount=3", "--report", "r.html")
    middle, top = map(found["sizes"].index, (180, 90))
    assert "spend" not in found["suggested_names"][middle] + found["descriptions"][middle]
    assert "high spend" in found["descriptions"][top]
    assert found["means"]["spend"]["clusters"][middle] == pytest.approx(spend[segment == 1].mean())
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert re.search(r"spend €[\d,]+ \(all €[\d,]+\)", page) and re.search(r"discount [\d.]+% \(all [\d.]+%\)", page)


def test_a_report_does_not_open_with_advice_that_it_does_not_follow(run, tmp_path):
    for k in 3, 4:
        run("in.csv", "-k", k, "--report", "r.html")
        opening, rest = (tmp_path / "r.html").read_text(encoding="utf-8").split("<h2>", 1)
        assert ("Take k = 3" in opening, "k = 4 by choice" in rest) == (k == 3, k == 4)


def test_dates_filter_rows_and_are_refused_as_a_feature(run, tmp_path):
    days = (np.datetime64("2026-01-01") + np.arange(100)).astype(str).tolist()
    write_columns(tmp_path / "t.csv", day=["", f"{days[30]} 12:00:00", *days[2:]], **skewed(100))
    assert run("t.csv", "-k", 2, "--where", "day<=2026-01-31", "--save", "s.kmeans")["rows_used"] == 30
    assert run("s.kmeans")["rows_used"] == 30
    assert "Write it as 2026-12-31" in run("t.csv", "--where", "day>1.2.2026", status=2)
    assert re.search("holds dates.*days since", run("t.csv", "--columns", "day,a", status=2))
    write_columns(tmp_path / "t.csv", day=["15/03/2026", *days[1:]], **skewed(100))
    assert "15/03/2026" in run("t.csv", "--where", "day>2026-02-01", status=2)


def test_a_note_quotes_a_total_without_its_rounding_error(run, tmp_path):
    amounts = skewed(50)["a"]
    names = [*(f"shop {at}" for at in range(50)), "Total"]
    write_columns(tmp_path / "t.csv", shop=names, amount=[*amounts, f"{amounts.sum():.2f}00000000003"])
    assert f'"Total {round(amounts.sum(), 2)}"' in run("t.csv", "-k", 2)["notes"][0]
