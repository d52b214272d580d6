import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
SETUP = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]


def test_the_wheel_lists_every_package():
    packages = {
        ".".join([name, *file.parent.relative_to(ROOT / folder).parts])
        for name, folder in SETUP["package-dir"].items()
        for file in (ROOT / folder).rglob("__init__.py")
    }
    assert set(SETUP["packages"]) == packages


def test_a_checkout_has_tuning_and_serving_without_an_editable_install():
    program = "from importlib.util import find_spec as f; assert f('pxml_ray.tuning') and f('pxml_ray.serving')"
    subprocess.run([sys.executable, "-S", "-c", program], cwd=ROOT, check=True)
