"""Imports point one way, as docs/architecture.md says."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"kernels", "sparse"},
    {"workers"},
    {"forest", "tail"},
    {"methods", "ranker", "training"},
    {"data", "storage", "metrics", "model"},
    {"estimator", "evaluation", "tracking", "tuning", "serving"},
    {"demo", "cli"},
]


@pytest.fixture(scope="module")
def imports():
    """For each module or package directly under pxml_ray, the others that it imports."""
    found = defaultdict(set)
    for folder, prefix in ("pxml_ray", ()), ("tuning", ("pxml_ray",)), ("serving", ("pxml_ray",)):
        for path in (ROOT / folder).rglob("*.py"):
            own = (*prefix, *path.relative_to(ROOT).with_suffix("").parts)
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ImportFrom):
                    module = (*own[: -node.level], *filter(None, (node.module or "").split(".")))
                    if module[0] == "pxml_ray":
                        found[own[1]] |= set(module[1:2] or [name.name for name in node.names]) - {own[1]}
    return found


def test_nothing_imports_from_a_higher_layer_even_through_others(imports):
    reached = {}
    for name in TopologicalSorter(imports).static_order():  # It raises on a cycle.
        reached[name] = imports[name].union(*(reached[other] for other in imports[name]))
    assert set().union(*LAYERS) <= reached["cli"] | {"cli", "estimator"}
    for height, layer in enumerate(LAYERS):
        higher = set().union(*LAYERS[height + 1 :])
        assert {name: reached[name] & higher for name in layer} == {name: set() for name in layer}
