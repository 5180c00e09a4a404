"""A graph and its miniature side by side, for the terminal."""

from collections.abc import Iterator

import numpy as np

from sampler.cli.terminal import counted, print_rows, say
from sampler.graph.schema import listing
from sampler.tasks.side_by_side import SideBySide

MOST_COLUMNS = 12
FAR = 0.1  # a distance above this is pointed out


def print_likeness(pair: SideBySide) -> None:
    whole, part = pair.whole, pair.part
    rows: list[tuple[str, ...]] = [
        ("nodes", f"{whole.n_nodes:,}", f"{part.n_nodes:,}", ""),
        ("edges", f"{whole.n_edges:,}", f"{part.n_edges:,}", ""),
        ("components", f"{whole.n_components:,}", f"{part.n_components:,}", ""),
    ]
    measures = [
        (f"mean {name}", whole.mean(name), part.mean(name), pair.distance(name))
        for name in whole.distributions
    ]
    names = ["degree assortativity", *(f"assortativity of {name}" for name in pair.columns)]
    both = zip(names, whole.assortativities, part.assortativities, strict=True)
    assortativities = [(name, first, second, abs(first - second)) for name, first, second in both]
    shown = measures + assortativities[: 1 + MOST_COLUMNS]
    rows += [(name, *map(_number, numbers)) for name, *numbers in shown]
    if len(pair.columns) > MOST_COLUMNS:
        rows.append((f"and {len(pair.columns) - MOST_COLUMNS:,} more", "", "", ""))
    distances = {name: pair.distance(name) for name in whole.distributions}
    distances |= {name: distance for name, *_, distance in assortativities}
    if (distance := pair.attribute_distance()) is not None:
        rows.append(("attributes", "", "", _number(distance)))
        distances["attributes"] = distance
    print_rows(["", "graph", "sample", "distance"], rows)
    say("Beside a mean, the distance is that of the whole distributions, from 0 to 1.")
    if far := [name for name, distance in distances.items() if distance > FAR]:
        say(f"Not kept, at a distance above {FAR}: {listing(far)}. A larger --size may help.")
    for limit in _limits(pair):
        say(f"Cannot be kept: {limit}")


def _limits(pair: SideBySide) -> Iterator[str]:
    """What no sample of this size can have."""
    nodes, mean = counted(pair.part.n_nodes, "node"), pair.whole.mean("degree")
    # Rounded as they are printed.
    if round(highest := pair.highest_mean_degree(), 2) < round(mean, 2):
        yield (
            f"the mean degree of {mean:,.2f}. "
            f"No subgraph of {nodes} has more than {highest:,.2f} here."
        )
    if hubs := int((pair.graph.degrees >= pair.part.n_nodes).sum()):
        yield (
            f"degrees above {pair.part.n_nodes - 1:,}, in a sample of {nodes}. "
            f"The graph has {counted(hubs, 'such node')} ({100 * hubs / pair.whole.n_nodes:.3g}%)."
        )
    if pair.whole.n_components > pair.part.n_nodes:
        yield f"all {pair.whole.n_components:,} components, in a sample of {nodes}."


def _number(value: float) -> str:
    return "none" if np.isnan(value) else f"{round(value, 2) + 0:,.2f}"  # adding 0 turns -0 into 0
