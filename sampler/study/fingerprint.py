"""When two trials are known to be the same: equal data, parameters, source and versions.

That can be known only of this package and its libraries. Other code may depend on anything.
"""

import hashlib
import io
import json
import pickle
import platform
import sys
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
PACKAGES = "hydra-core matplotlib networkx numba numpy pandas pyarrow scikit-learn scipy"


def fingerprint(value: Any) -> str:
    """Of an object's state. It is empty if the object cannot be pickled."""
    state = _Walk(value).state
    return hashlib.sha256(state).hexdigest()[:32] if state else ""


def has_user_code(value: Any) -> bool:
    """Whether an object holds a class or function that the versions do not describe."""
    walk = _Walk(value)
    return not walk.state or not walk.packages <= VERSIONED


def content_digest(graph: AttributedGraph) -> str:
    try:
        return graph_digest(graph)
    except DataError:  # such a graph can still be studied in one process
        return joblib.hash(vars(graph) | {"report": None}, "sha1")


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


class _Walk(cloudpickle.Pickler):
    """Writes an object alike in every process, and notes where its code comes from."""

    def __init__(self, value: Any) -> None:
        self.packages: set[str] = set()
        stream = io.BytesIO()
        super().__init__(stream, protocol=4)
        try:
            self.dump(value)
            self.state = stream.getvalue()
        except (pickle.PicklingError, TypeError):
            self.state = b""

    def persistent_id(self, value: Any) -> Any:
        if type(value) is str:  # pickle would tell equal strings apart by their addresses
            return value.encode(errors="surrogatepass")
        if type(value) in (set, frozenset) and all(type(each) is str for each in value):
            return sorted(value)
        if callable(value):
            self.packages.add(str(getattr(value, "__module__", "")).partition(".")[0])
        return None


@cache
def package_versions() -> dict[str, str]:
    versions = {"sampler": __version__, "python": platform.python_version()}
    return versions | {package: version(package) for package in PACKAGES.split()}


def source_digest() -> str:
    """Of the whole package, since a checkout changes while its version number stands still."""
    paths = sorted(Path(__file__).resolve().parents[1].rglob("[!.]*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


IMPORTED_SOURCE = source_digest()


def versions_text() -> str:
    # After an edit, what runs may be the imported source or the new one, so both are named.
    source = " then ".join(dict.fromkeys([IMPORTED_SOURCE, source_digest()]))
    return json.dumps(package_versions() | {"sampler's source": source}, indent=2) + "\n"
