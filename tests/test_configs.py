from pathlib import Path
from pkgutil import resolve_name
from zipfile import ZipFile

import pytest
import yaml
from pxml_ray.serving import Settings
from pxml_ray.tuning import SweepConfig
from pxml_ray.tuning.space import DEFAULT_SPACE
from ray._private.runtime_env.packaging import create_package
from ray.serve.schema import ServeDeploySchema

CONFIGS = Path(__file__).parents[1] / "configs"


@pytest.mark.parametrize("file", sorted(CONFIGS.glob("*.yaml")), ids=lambda file: file.name)
def test_every_config_loads(file):
    if file.name.startswith("sweep"):
        assert SweepConfig.load(file).ranges
        return
    config = ServeDeploySchema.model_validate(yaml.safe_load(file.read_text()))
    assert config.http_options.host == "127.0.0.1"
    for app in config.applications:
        built = resolve_name(app.import_path)(Settings(**app.args))
        assert [deployment.name for deployment in app.deployments] == [built._bound_deployment.name]


def test_the_example_sweep_shows_the_defaults():
    assert SweepConfig.load(CONFIGS / "sweep.yaml") == SweepConfig(
        space=DEFAULT_SPACE, trials=SweepConfig().most_trials
    )


def test_a_job_uploads_the_configs_and_no_source_that_would_hide_the_installed_package(tmp_path):
    create_package(str(CONFIGS.parent), tmp_path / "upload.zip", include_gitignore=True, excludes=[".git", ".venv"])
    uploaded = {name.split("/")[0] for name in ZipFile(tmp_path / "upload.zip").namelist()}
    assert "configs" in uploaded
    assert not uploaded & {"pxml_ray", "tuning", "serving"}
