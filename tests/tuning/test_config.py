import pytest
from pxml_ray.tuning import Range, SweepConfig

from pxml_ray.errors import InputError


def load(tmp_path, text, **settings):
    (tmp_path / "sweep.yaml").write_text(text, encoding="utf-8")
    return SweepConfig.load(tmp_path / "sweep.yaml", **settings)


def test_options_override_the_file(tmp_path):
    config = load(tmp_path, "\ufefftrials: 3\r\nname: 2027\r\n", trials=9, name=None)
    assert (config.trials, config.name) == (9, "2027")


def test_fixed_parameters_leave_the_space(tmp_path):
    config = load(tmp_path, "params: {c_rank: 1e-1, n_trees: 7}\nspace: {c_delta: {low: 1e-2, high: 2}}")
    assert list(config.ranges) == ["propensity_a", "propensity_b", "c_delta"]
    assert config.ranges["c_delta"] == Range(low=0.01, high=2)
    assert (config.defaults.c_rank, config.defaults.n_trees) == (0.1, 7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("trails: 3", "unknown key 'trails'; the keys are train, test"),
        ("space: {c_rank: {lo: 1, high: 2}}", "unknown key 'space.c_rank.lo'; the keys are low, high, log"),
        ("space: {c_rnk: {low: 1, high: 2}}", "'c_rnk' cannot be searched"),
        ("params: {ntrees: 3}", "unknown parameter 'ntrees'"),
        ("params: {n_trees: yes}", "n_trees must be a whole number"),
        ("params: {c_rank: 2}\nspace: {c_rank: {low: 1, high: 2}}", "c_rank is both fixed"),
        ("space: {c_rank: {low: 2, high: 1}}", "space.c_rank: low must be below high"),
        ("space: {propensity_a: {low: 0, high: 1, log: true}}", "log scale"),
        ("space: {propensity_a: {low: 0, high: 9}}", "propensity_a must be a number from"),
        ("trials: 0", "trials: "),
        ("name: a/b", "name: "),
        ("trials: [", "line 1"),
        ("- trials", "expected"),
    ],
)
def test_a_mistake_is_named_in_one_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"\A.*sweep.yaml: .*{cause}.*\Z"):
        load(tmp_path, text)
