"""The errors that the package raises on purpose. Each message names a cause and a fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class SamplerError(Exception):
    """The base of every error that the package raises on purpose.

    Each message names a cause and a fix. Catch this class to handle them all.

    Examples
    --------
    >>> import sampler
    >>> try:
    ...     sampler.make_sampler("scuot")
    ... except sampler.SamplerError as error:
    ...     print(str(error).partition(" Choose")[0])
    Unknown sampler 'scuot'. Did you mean 'scout'?
    """


class DataError(SamplerError, ValueError):
    """A graph, a file or a reply cannot be used as it is.

    Examples
    --------
    >>> import pandas as pd, sampler
    >>> sampler.AttributedGraph.from_frames(pd.DataFrame({"source": ["a"], "target": [None]}))
    Traceback (most recent call last):
    sampler.errors.DataError: Edge row 1 lacks an end. Fill it in or remove the row.
    """


class ParameterError(SamplerError, ValueError):
    """An argument is out of range or names something that does not exist.

    Examples
    --------
    >>> import sampler
    >>> sampler.Schema(categorical="zip", numeric="zip")
    Traceback (most recent call last):
    sampler.errors.ParameterError: Column 'zip' is named twice. Give it one kind.
    """


class CapabilityError(SamplerError, ValueError):
    """A sampler needs something that its source does not offer.

    Examples
    --------
    This source cannot draw a random node, so it has no uniform sample.

    >>> import sampler
    >>> endless = sampler.FunctionSource(lambda node: [node - 1, node + 1])
    >>> sampler.make_sampler("uniform").sample(endless, size=3)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    sampler.errors.CapabilityError: ...
    """


class ContractError(SamplerError):
    """A sampler broke the rules of the neighbor-query interface.

    Examples
    --------
    >>> import sampler
    >>> line = sampler.FunctionSource(lambda node: [node - 1, node + 1])
    >>> sampler.testing.StrictSource(line, start=0).neighbors(7)
    Traceback (most recent call last):
    sampler.errors.ContractError: Node 7 was asked about before any reply showed it.
    """


class SourceExhausted(SamplerError):
    """A source will answer no more queries.

    Raise it in your own source. The sampler then returns what it has, with the message as the
    sample's `stop_reason`.

    Examples
    --------
    >>> import sampler
    >>> def neighbors(node):
    ...     if node == 3:
    ...         raise sampler.SourceExhausted("the quota is used up")
    ...     return [node + 1]
    >>> source = sampler.FunctionSource(neighbors, directed=True)
    >>> sampler.make_sampler("random_walk").sample(source, size=10, start=0).stop_reason
    'the quota is used up'
    """


class FetchError(SamplerError):
    """A server gave no usable reply.

    Nothing is recorded for the request. A crawl keeps its earlier replies and its sample so far,
    and the same call continues it.

    Examples
    --------
    >>> import sampler, tempfile
    >>> def neighbors(node):
    ...     raise sampler.FetchError("The server is down.")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     try:
    ...         sampler.crawl(sampler.FunctionSource(neighbors), 0, folder, 5, "random_walk")
    ...     except sampler.FetchError as error:
    ...         print(error)
    The server is down.
    """


class TrialsFailed(SamplerError):
    """A study ran to its end, but without some of its trials.

    `compare` raises it only if every trial failed. `sampler run` keeps the results of the others,
    prints the command that tries the failed ones again, and ends with the exit status 1.

    Examples
    --------
    >>> import sampler
    >>> class Broken(sampler.Sampler):
    ...     def pick(self, access):
    ...         yield 1 / 0
    >>> graph = sampler.synthetic_graph()
    >>> sampler.compare(graph, Broken(), "attribute_coverage", trials=1)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    sampler.errors.TrialsFailed: Every trial failed. ...
    """


def unknown_name(what: str, name: object, choices: Iterable[object]) -> ParameterError:
    """The error for a mistyped name, with the nearest match and the choices."""
    known = [str(choice) for choice in choices]
    close = get_close_matches(str(name), known, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    listed = ", ".join(known[:60]) + (", ..." if len(known) > 60 else "")
    options = f"Choose from: {listed}." if known else "There is none to choose from."
    return ParameterError(f"Unknown {what} {name!r}.{hint} {options}")
