from pathlib import Path
from pkgutil import resolve_name

import pytest
import yaml
from pxml_ray.serving import ModelSource
from pxml_ray.tuning import SweepConfig
from pxml_ray.tuning.config import DEFAULT_SPACE
from ray.serve.schema import ServeDeploySchema

CONFIGS = Path(__file__).parents[1] / "configs"


@pytest.mark.parametrize("file", sorted(CONFIGS.iterdir()), ids=lambda file: file.name)
def test_every_config_loads(file):
    if file.name.startswith("sweep"):
        assert SweepConfig.load(file).ranges
        return
    config = ServeDeploySchema.model_validate(yaml.safe_load(file.read_text()))
    assert config.http_options.host == "127.0.0.1"
    for app in config.applications:
        built = resolve_name(app.import_path)(ModelSource(**app.args))
        assert [deployment.name for deployment in app.deployments] == [built._bound_deployment.name]


def test_the_example_sweep_shows_the_defaults():
    assert SweepConfig.load(CONFIGS / "sweep.yaml") == SweepConfig(space=DEFAULT_SPACE)
