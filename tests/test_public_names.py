import ast
from pathlib import Path

import sampler


def test_type_checkers_see_the_names_that_load_lazily():
    tree = ast.parse(Path(sampler.__file__).read_text())
    declared = {
        alias.name: node.module
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("sampler.")
        for alias in node.names
    }
    assert declared == {name: getattr(sampler, name).__module__ for name in sampler.__all__} | {
        "SQLSource": "sampler.sources.sql"  # exported by its package
    }
