"""The reader's options as keys of dataset=file."""

from dataclasses import asdict

from hydra.core.config_store import ConfigStore

from sampler.io.options import ReadOptions


def register_read_options() -> None:
    """Give Hydra the config that dataset/file.yaml includes: each key, and its way to `load`."""
    defaults = asdict(ReadOptions())
    load = {name: f"${{..{name}}}" for name in defaults}
    ConfigStore.instance().store("read_options", defaults | {"load": load})
