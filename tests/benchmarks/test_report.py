import pytest

from benchmarks.reference import CPP
from benchmarks.report import Comparison, markdown, report, summary
from benchmarks.results import Figure, Results, append
from benchmarks.systems import FLAGSHIP, PEERS


def record(name, system, cores=1, labels=100, **figures):
    shape = {"train_rows": 8, "test_rows": 2, "features": 3, "features_a_row": 2, "labels_a_row": 1}
    return {"set": name, "system": system, "cores": cores, "labels": labels, "processor": "CPU"} | shape | figures


def test_a_ratio_is_against_the_best_rival_and_above_one_is_a_win():
    results = Results(
        [
            record("a", FLAGSHIP, psndcg=0.6, row_us=10),
            record("a", "pecos", psndcg=0.4, row_us=30),
            record("a", "omikuji", psndcg=0.5, row_us=80),
        ]
    )
    assert results.ratio("a", "psndcg", FLAGSHIP, PEERS) == pytest.approx((1.2, False))
    assert results.ratio("a", "row_us", FLAGSHIP, PEERS) == pytest.approx((3, False))
    assert results.ratio("a", "row_us", FLAGSHIP, PEERS, cores=2) is None
    assert results.ratio("a", "train_s", FLAGSHIP, PEERS) is None


def test_made_sets_count_in_no_summary_and_small_sets_only_in_the_mean():
    results = Results(
        record(name, system, labels=labels, train_s=seconds)
        for name, labels, pecos_seconds in [("small", 10_000, 2), ("large", 10_001, 8), ("dense", 20_000, 1)]
        for system, seconds in [(FLAGSHIP, 1), ("pecos", pecos_seconds)]
    )
    *by_set, least, mean = summary(results, Comparison("", "train_s", FLAGSHIP, ["pecos"], min_labels=10_000))
    assert [ratio.value for ratio in by_set] == [2, 8, 1]
    assert (least.value, mean.value) == pytest.approx((8, 4))


def test_the_authors_times_are_scaled_by_pecos_and_marked():
    results = Results(
        [record("bibtex", "pecos", train_s=0.25, batch_us=9), record("bibtex", "pfastrexml", train_s=0.55)]
    )
    assert results.figure("bibtex", CPP, "train_s") == pytest.approx((6.6 / 2, True))
    assert results.figure("bibtex", CPP, "batch_us") == pytest.approx((311 / 2, True))
    assert results.figure("delicious", CPP, "train_s") is None
    assert "| pfastrexml training speed / C++ | 6.00† | 6.00† | 6.00† |" in markdown(results)


def test_a_peer_left_out_lends_its_recorded_accuracy_but_never_its_times():
    ours = record("bibtex", FLAGSHIP, psndcg=0.5668, train_s=1)
    assert Results([ours]).ratio("bibtex", "psndcg", FLAGSHIP, PEERS) == pytest.approx((1, True))
    assert Results([ours]).ratio("bibtex", "train_s", FLAGSHIP, PEERS) is None
    measured = Results([ours, record("bibtex", "napkinxc", psndcg=0.6)])
    assert measured.figure("bibtex", "napkinxc", "psndcg") == Figure(0.6)


def test_a_report_needs_only_the_file_in_which_later_figures_win(tmp_path):
    file = tmp_path / "results.jsonl"
    append(file, record("a", FLAGSHIP, psndcg=0.5, train_s=9, ece=0.01, rare_answers=0))
    append(file, record("a", FLAGSHIP, train_s=2))
    append(file, record("a", FLAGSHIP, cores=2, train_s=1))
    append(file, record("a", "pecos", cores=2, train_s=3))
    report(file)
    tables = (tmp_path / "tables.md").read_text(encoding="utf-8")
    assert f"| a | {FLAGSHIP} | 50.00 |  | 2.00 |" in tables
    assert "| a | 0.0100 |  | 0 |" in tables
    assert "| 3.00 |  | 3.00 |" in tables
    assert (tmp_path / "accuracy-against-time.png").read_bytes().startswith(b"\x89PNG")
