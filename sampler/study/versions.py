"""The versions that a study ran on."""

import hashlib
import json
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from sampler import __version__

PACKAGES = "hydra-core matplotlib networkx numba numpy pandas pyarrow scikit-learn scipy"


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
