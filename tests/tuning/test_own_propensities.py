import pytest
from pxml_ray.tuning import SweepConfig, tune

from pxml_ray import InputError


def test_a_and_b_are_not_searched():
    assert not {"propensity_a", "propensity_b"} & SweepConfig(propensities="own.tsv").ranges.keys()
    with pytest.raises(InputError, match="with your own propensities"):
        SweepConfig.load(propensities="own.tsv", space={"propensity_a": [0.3, 0.5]})


@pytest.mark.usefixtures("shared_ray")
def test_trials_and_the_winner_are_trained_and_scored_with_them(tagged_texts, tmp_path):
    train, test = tagged_texts
    (file := tmp_path / "own.tsv").write_text("".join(f"{name}\t3\n" for name in train.label_names))
    result = tune(train=train, test=test, propensities=str(file), trials=1, workdir=tmp_path)
    assert set(result.model.ranker.rarity.given_weights.tolist()) == {3}
    for scores in result.best.metrics, result.test_metrics:
        assert scores["PSP_raw@5"] == pytest.approx(3 * scores["P@5"])
