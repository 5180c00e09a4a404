"""When two trials are known to be the same: equal data, parameters, source and versions.

That can be known only of this package and its libraries. Other code may depend on anything.
"""

import hashlib
import json
import pickle
import pickletools
import platform
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cloudpickle
import joblib

from sampler import __version__
from sampler.errors import DataError
from sampler.graph.attributed import AttributedGraph
from sampler.graph.binary import graph_digest

VERSIONED = {"sampler", "builtins", "copyreg", "functools", "numpy", "pandas", "scipy", "sklearn"}
UNPICKLABLE = (pickle.PicklingError, TypeError, AttributeError)
PACKAGES = "hydra-core matplotlib networkx numba numpy pandas pyarrow scikit-learn scipy"


def fingerprint(value: Any) -> str:
    """Of an object's state. It is empty if the object cannot be pickled."""
    with suppress(*UNPICKLABLE):
        return joblib.hash(value, "sha1")
    with suppress(*UNPICKLABLE):  # it may hold a lambda, which has no name to be pickled by
        return joblib.hash(cloudpickle.dumps(value), "sha1")
    return ""


def has_user_code(value: Any) -> bool:
    """Whether an object holds a class or function that the versions do not describe."""
    try:
        steps = pickletools.genops(pickle.dumps(value, protocol=3))  # 3 spells out every import
    except UNPICKLABLE:
        return True
    imports = (str(name).split()[0] for step, name, _ in steps if step.name == "GLOBAL")
    return any(module.partition(".")[0] not in VERSIONED for module in imports)


def content_digest(graph: AttributedGraph) -> str:
    try:
        return graph_digest(graph)
    except DataError:  # such a graph can still be studied in one process
        derived = {"report": None, "_components": None, "outgoing": graph.outgoing}
        return joblib.hash(vars(graph) | derived, "sha1")


def local_modules() -> dict[str, Path]:
    """The files of the imported modules that are not installed, so other machines lack them."""
    found = {}
    for name, module in sys.modules.copy().items():
        facts = getattr(module, "__dict__", {})
        if facts.get("__file__") and facts.get("__name__") == name:
            path, package = Path(facts["__file__"]), name.partition(".")[0]
            installed = {"site-packages", "dist-packages"} & set(path.parts)
            if not (installed or package in VERSIONED or package in sys.stdlib_module_names):
                found[name] = path
    return found


def last_edit() -> int:
    """When a local module last changed. A new worker imports what is on disk by then."""
    paths = filter(Path.is_file, local_modules().values())
    return max((path.stat().st_mtime_ns for path in paths), default=0)


@cache
def package_versions() -> dict[str, str]:
    versions = {"sampler": __version__, "python": platform.python_version()}
    return versions | {package: version(package) for package in PACKAGES.split()}


def source_digest() -> str:
    """Of the whole package, since a checkout changes while its version number stands still."""
    paths = sorted(Path(__file__).resolve().parents[2].rglob("[!.]*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


IMPORTED_SOURCE = source_digest()


def versions_text() -> str:
    # After an edit, what runs may be the imported source or the new one, so both are named.
    source = " then ".join(dict.fromkeys([IMPORTED_SOURCE, source_digest()]))
    return json.dumps(package_versions() | {"sampler's source": source}, indent=2) + "\n"
