"""Write a graph file and read it back as plain values."""

from sampler.graph.features import is_missing
from sampler.io.formats import read_graph_file


def plain(path):
    edges, nodes = read_graph_file(path)
    rows = nodes.to_dict("records") or [{}] * len(nodes)
    return list(edges[["source", "target"]].itertuples(index=False, name=None)), {
        node: {name: cell for name, cell in row.items() if not is_missing(cell)}
        for node, row in zip(nodes.index.tolist(), rows, strict=True)
    }


def read(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return plain(folder / name)


def graphml(body, keys=""):
    return f"<graphml>{keys}<graph>{body}</graph></graphml>"
