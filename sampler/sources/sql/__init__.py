"""Tables in a database, as a source."""

from sampler.sources.sql.source import SQLSource

__all__ = ["SQLSource"]
