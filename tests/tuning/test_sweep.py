import json
import os
import signal

import numpy as np
import pytest
from pxml_ray.tuning import SweepConfig, tune
from pxml_ray.tuning.search import run_trials
from pxml_ray.tuning.split import Split
from pxml_ray.tuning.trials import best_trial, recorded_trials

from pxml_ray import Model, tracking
from pxml_ray.cli import main
from pxml_ray.errors import InputError
from pxml_ray.sparse import as_csr
from pxml_ray.workers.threads import ThreadWorkers

# The default c_delta lies outside this range.
SETTINGS = {"params": {"n_trees": 3}, "space": {"c_delta": {"low": 20, "high": 30}}, "evaluation_b": 2.0}


@pytest.fixture(scope="module")
def workdir(tmp_path_factory):
    return tmp_path_factory.mktemp("sweep")


@pytest.fixture(scope="module")
def result(shared_ray, tagged_texts, workdir):
    return tune(train=tagged_texts[0], test=tagged_texts[1], trials=4, workdir=workdir, **SETTINGS)


def test_the_defaults_are_tried_and_the_best_trial_wins(result):
    assert result.default.point == SweepConfig(**SETTINGS).first_point
    assert [20 <= trial.point["c_delta"] <= 30 for trial in result.trials if trial != result.default] == [True] * 3
    assert result.best.score == max(trial.metrics["PSnDCG@5"] for trial in result.trials)
    assert {name: getattr(result.model.params, name) for name in result.best.point} == result.best.point


def test_the_champion_is_the_winner_refitted_on_every_row(result, tagged_texts, workdir):
    train, test = tagged_texts
    champion = Model.load(tracking.model_folder(f"models:/pxml/{result.version}", workdir=workdir)[0])
    refitted = Model.fit(train, result.model.params, ThreadWorkers(1), evaluation_b=2.0)
    np.testing.assert_equal(champion.ranker.arrays(), refitted.ranker.arrays())
    assert result.test_metrics == champion.evaluate(test) == refitted.evaluate(test)


def test_mlflow_has_each_trial_and_one_test_score(result):
    client = tracking.open_store(result.tracking_uri)
    runs = client.search_runs([client.get_experiment_by_name("pxml").experiment_id], order_by=["start_time ASC"])[:6]
    assert [run.info.run_name for run in runs] == ["sweep", "trial 1", "trial 2", "trial 3", "trial 4", "winner"]
    assert {run.info.status for run in runs} == {"FINISHED"}
    assert runs[0].data.params["evaluation_b"] == "2.0"
    assert [run.data.metrics["validation/PSnDCG_at_5"] for run in runs[1:5]] == [t.score for t in result.trials]
    assert [float(run.data.params["c_rank"]) for run in runs[1:5]] == [t.point["c_rank"] for t in result.trials]
    assert [run.data.metrics.get("test/P_at_1") for run in runs] == [None] * 5 + [result.test_metrics["P@1"]]


def test_a_resumed_sweep_keeps_its_trials_and_repeats_none(result, tagged_files, workdir, capsys):
    (workdir / "sweep.yaml").write_text(json.dumps(SETTINGS))
    command = f"tune {workdir}/sweep.yaml --train {tagged_files}/train.jsonl --workdir {workdir} --trials 7 --resume"
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--json"])
    outcome = json.loads(capsys.readouterr().out)
    trials = recorded_trials(tracking.Run.latest(tracking.open_store(result.tracking_uri), "pxml", "sweep"))
    assert trials[:4] == result.trials
    assert len(trials) == len({tuple(trial.point.values()) for trial in trials}) == 7
    assert outcome["validation"]["PSnDCG@5"] == max(trial.score for trial in trials)
    assert tracking.model_folder(outcome["uri"], workdir=workdir)[1] == outcome["version"] == "2"


def test_a_sweep_does_not_resume_on_other_terms(result, tagged_texts, workdir):
    with pytest.raises(InputError, match="its data and evaluation_a changed"):
        tune(train=tagged_texts[1], resume=True, workdir=workdir, evaluation_a=0.6, **SETTINGS)
    with pytest.raises(InputError, match="no sweep named 'other'"):
        tune(train=tagged_texts[0], resume=True, workdir=workdir, name="other")


def test_failed_trials_are_reported_with_their_cause(shared_ray):
    rows, config, trials = as_csr(np.eye(5)), SweepConfig(), []
    featureless = Split(as_csr(np.zeros((5, 5))), rows, rows, rows, np.ones(5))
    run_trials(config, featureless, [], 2, trials.append)
    assert [bool(trial.error) for trial in trials] == [True, True]
    with pytest.raises(InputError, match=r"every trial failed.*InputError"):
        best_trial(trials, config.first_point)


def test_a_log_is_read_with_the_shared_options_and_tested_after_its_cut(shared_ray, tmp_path, capsys):
    events = sorted((user + 9 * step, user, f"{user % 2}-{step}") for user in range(80) for step in range(4))
    (tmp_path / "log.csv").write_text("who,what\n" + "".join(f"{user},{item}\n" for _, user, item in events))
    options = f"--train {tmp_path}/log.csv --user-column who --item-column what --order rows --workdir {tmp_path}"
    with pytest.raises(SystemExit, match="0"):
        main(["tune", *options.split(), "--trials", "1", "--json"])
    outcome = json.loads(capsys.readouterr().out)
    assert min(outcome["validation"]["P@1"], outcome["test"]["P@1"]) > 0.9
    champion = Model.load(tracking.model_folder(outcome["uri"], workdir=tmp_path)[0])
    assert (champion.kind, champion.reading.trained_until) == ("items", 287)


def test_a_bad_test_file_is_reported_before_any_work(tagged_files, tmp_path):
    with pytest.raises((InputError, OSError), match=r"missing\.jsonl"):
        tune(train=tagged_files / "train.jsonl", test=tmp_path / "missing.jsonl", workdir=tmp_path / "work")
    assert not list(tmp_path.iterdir())


def test_ctrl_c_keeps_finished_trials_registers_nothing_and_leaves_no_process(
    tagged_files, tmp_path, background_pxml, survivors
):
    with background_pxml("tune", "--train", tagged_files / "train.jsonl", "--trials", "5000", cwd=tmp_path) as process:
        assert any(line.startswith("Trial  2") for line in process.stderr)
        children = process.children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert survivors(children) == []
    client = tracking.open_store(tracking.store_uri(workdir=tmp_path / "pxml-work"))
    assert len(recorded_trials(tracking.Run.latest(client, "pxml", "sweep"))) >= 2
    assert not client.search_registered_models()
