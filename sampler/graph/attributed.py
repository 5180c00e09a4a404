"""The attributed graph."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.errors import DataError, ParameterError, unknown_name
from sampler.graph.binary import save_graph
from sampler.graph.building import (
    BuildReport,
    check_tables,
    locate,
    nullable,
    simple_adjacency,
)
from sampler.graph.converting import (
    array_edges,
    array_nodes,
    igraph_tables,
    networkx_tables,
    two_sides,
    with_sides,
)
from sampler.graph.edge_rows import EdgeRows
from sampler.graph.features import Features, encode, is_missing
from sampler.graph.ids import as_index
from sampler.graph.infer import infer_schema
from sampler.graph.notebook import FIRST_ROWS, column_kinds, counted, summary_html
from sampler.graph.schema import Names, Schema, Targets, as_names

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure


class AttributedGraph:
    """A simple undirected graph with a table of node attributes. Treat it as read-only.

    Node `i` has the id `ids[i]`, row `i` of `attributes` and of `features`, and the neighbors
    `indices[indptr[i]:indptr[i + 1]]`. `attributes` keeps every column; `schema` names those
    that count as content. `edge_rows` keeps the edges as they were given. If `directed`, samplers
    follow those from head to tail only; the arrays and all measures stay undirected.
    """

    # True if a sample holds this in place of its whole network, whose rows are other ones.
    is_partial = False

    def __init__(
        self,
        indptr: np.ndarray,
        indices: np.ndarray,
        attributes: pd.DataFrame,
        schema: Schema,
        *,
        targets: Targets | None = None,
        report: BuildReport | None = None,
        features: Features | None = None,
        edge_rows: EdgeRows | None = None,
        directed: bool = False,
    ) -> None:
        if not len(attributes):
            raise DataError("The graph has no nodes. Give at least one edge or one node row.")
        self.indptr = indptr
        self.indices = indices
        self.attributes = attributes
        self.schema = schema
        self.edge_rows = edge_rows or EdgeRows.plain(*self.edge_positions())
        self.directed = directed
        self._components: list[np.ndarray] = []  # once known; shallow copies share the list
        self.targets = targets or Targets()
        self.report = report or BuildReport()
        self.features = features or encode(attributes, schema)
        for target in (self.targets.classification, self.targets.regression):
            if target is not None and target not in attributes.columns:
                raise unknown_name("target column", target, attributes.columns)

    @classmethod
    def from_frames(
        cls,
        edges: pd.DataFrame,
        nodes: pd.DataFrame | None = None,
        *,
        categorical: Names = None,
        numeric: Names = None,
        tags: Names = None,
        vectors: Names = None,
        text: Names = None,
        ignore: Names = None,
        infer: bool = True,
        targets: Targets | None = None,
        directed: bool = False,
        bipartite: bool = False,
    ) -> "AttributedGraph":
        """Build from an edge table and a node table that is indexed by id.

        The first two columns of `edges` are the ends, and the others are edge attributes. The node
        columns named get that kind. The kinds of the others are inferred, except for those in
        `ignore`; with `infer=False`, only the columns named are content.

        With `directed`, samplers follow outgoing links only. With `bipartite`, the two ends are
        nodes of two sides, which the column `side` records. If the sides share an id, every id
        becomes `side:id`, where a side is named after its column.
        """
        if edges.shape[1] < 2 and len(edges):
            raise DataError("The edge table needs two columns, one for each end of an edge.")
        ends = [as_index(edges.iloc[:, side] if len(edges) else []) for side in (0, 1)]
        table = pd.DataFrame(index=ends[0][:0]) if nodes is None else nodes
        table = table.set_axis(as_index(table.index))
        check_tables(table, ends)
        schema = Schema(categorical, numeric, tags, vectors, text)
        Schema((*schema.columns, *as_names(ignore))).require(table.columns)
        if infer:
            schema = infer_schema(table, schema, as_names(ignore))
        if bipartite := bipartite and len(edges) > 0:
            ends, sides = two_sides(ends, list(edges.columns[:2]), table)
        ids, heads, tails = locate(table.index, *ends)
        heads, tails = heads.astype(np.int32), tails.astype(np.int32)
        indptr, indices, report = simple_adjacency(ids, heads, tails)
        if nodes is not None:
            report = replace(report, nodes_without_row=len(ids) - len(table))
        if len(ids) > len(table):
            table = nullable(table).reindex(ids)
        if bipartite:
            table = with_sides(table, heads, tails, sides)
        directed = directed and not edges.attrs.get("mutual")  # then every link is outgoing
        has_direction = directed or bool(edges.attrs.get("directed"))
        rows = EdgeRows(heads, tails, edges.iloc[:, 2:].reset_index(drop=True), has_direction)
        return cls(
            indptr,
            indices,
            table,
            schema,
            targets=targets,
            report=report,
            edge_rows=rows,
            directed=directed,
        )

    @classmethod
    def from_networkx(cls, graph: "nx.Graph", **options: Any) -> "AttributedGraph":
        """Build from any networkx graph, with its node and edge data.

        `options` are those of `from_frames`, except `bipartite`: the graph's nodes are apart.
        """
        return cls._from_object(*networkx_tables(graph), **options)

    @classmethod
    def from_igraph(cls, graph: Any, **options: Any) -> "AttributedGraph":
        """Build from an igraph graph, with the options of `from_networkx`.

        The ids are the vertices' names if each has its own, and else their numbers.
        """
        return cls._from_object(*igraph_tables(graph), **options)

    @classmethod
    def from_arrays(
        cls,
        edge_index: Any,
        X: Any = None,
        y: Any = None,
        **options: Any,
    ) -> "AttributedGraph":
        """Build from arrays, in which node `i` has the id `i` and row `i` of `X` and of `y`.

        `edge_index` has the shape (2, edges) or (edges, 2), where (2, 2) is read as the first, or
        is a sparse adjacency matrix. `X` is a dense or sparse matrix, which becomes the vectors
        column `x`, or a DataFrame of attributes. `y` becomes the column `y`. It is the target, of
        regression if it has fractions and else of classification, and samplers do not see it.
        `options` are those of `from_networkx`.

        >>> graph = AttributedGraph.from_arrays([[0, 1, 2], [1, 2, 3]], np.eye(4), [0, 0, 1, 1])
        >>> graph.n_nodes, graph.schema.columns, graph.targets.classification
        (4, ('x',), 'y')
        """
        nodes = array_nodes(X, y)
        edges, n_nodes = array_edges(edge_index, None if X is None and y is None else len(nodes))
        if X is not None and not isinstance(X, pd.DataFrame):
            options.setdefault("vectors", "x")
        if y is not None:
            options["ignore"] = (*as_names(options.get("ignore")), "y")
            options.setdefault("targets", Targets.of(nodes["y"]))
        return cls._from_object(edges, nodes.reindex(pd.RangeIndex(n_nodes)), **options)

    @classmethod
    def _from_object(
        cls, edges: pd.DataFrame, nodes: pd.DataFrame, **options: Any
    ) -> "AttributedGraph":
        if options.get("bipartite"):
            raise ParameterError(
                "bipartite is for an edge table with a column for each side. Here every node has "
                "its own id already: leave it out, or use from_frames."
            )
        return cls.from_frames(edges, nodes, **options)

    @property
    def ids(self) -> pd.Index:
        return self.attributes.index

    @property
    def n_nodes(self) -> int:
        return len(self.indptr) - 1

    @property
    def n_edges(self) -> int:
        return len(self.indices) // 2

    @property
    def degrees(self) -> np.ndarray:
        return np.diff(self.indptr)

    def positions(self, nodes: Iterable[Hashable]) -> np.ndarray:
        """The row of each id."""
        wanted = as_index(nodes)
        rows = self.ids.get_indexer(wanted)
        if (rows < 0).any():
            raise ParameterError(
                f"Node {wanted[rows < 0].tolist()[0]!r} is not in the graph. "
                f"Use one of its ids, such as {self.ids[:1].tolist()[0]!r}."
            )
        return rows

    @cached_property
    def outgoing(self) -> tuple[np.ndarray, np.ndarray]:
        """`indptr` and `indices` of the links that samplers follow."""
        if not self.directed:
            return self.indptr, self.indices
        listing = np.repeat(np.arange(self.n_nodes, dtype=np.int64), self.degrees)
        kept = pd.Index(listing << 32 | self.indices).isin(self.edge_rows.pairs())
        return np.append(0, np.cumsum(kept))[self.indptr], self.indices[kept]

    def neighbors(self, node: Hashable) -> list[Hashable]:
        """The ids that `node` links to, in id order."""
        (row,), (indptr, indices) = self.positions([node]), self.outgoing
        return self.ids[indices[indptr[row] : indptr[row + 1]]].tolist()

    def adjacency(self) -> sparse.csr_array:
        """The symmetric 0/1 matrix. It is a copy, because scipy sorts indices in place."""
        arrays = (np.ones(len(self.indices), np.int8), self.indices.copy(), self.indptr.copy())
        return sparse.csr_array(arrays, shape=(self.n_nodes, self.n_nodes))

    def edge_positions(self) -> tuple[np.ndarray, np.ndarray]:
        """Both ends of every edge, once, as rows."""
        heads = np.repeat(np.arange(self.n_nodes, dtype=np.int32), self.degrees)
        once = heads < self.indices
        return heads[once], self.indices[once]

    def components(self) -> np.ndarray:
        """The component number of each node."""
        from scipy.sparse.csgraph import connected_components

        if not self._components:
            self._components.append(connected_components(self.adjacency(), directed=False)[1])
        return self._components[0].copy()

    def subgraph(self, nodes: Iterable[Hashable]) -> "AttributedGraph":
        """The subgraph induced by these ids, in the order of their first mention."""
        rows = pd.unique(self.positions(nodes))
        inner = self.edge_rows.among(rows, self.n_nodes)
        table = self.attributes.iloc[rows]
        indptr, indices, _ = simple_adjacency(table.index, inner.heads, inner.tails)
        return AttributedGraph(
            indptr,
            indices,
            table,
            self.schema,
            targets=self.targets,
            edge_rows=inner,
            directed=self.directed,
        )

    def largest_component(self) -> "AttributedGraph":
        component = self.components()
        inside = component == np.bincount(component).argmax()
        return self if inside.all() else self.subgraph(self.ids[inside])

    def with_columns(
        self, schema: Schema | None = None, targets: Targets | None = None
    ) -> "AttributedGraph":
        """The same graph with other content columns or other targets."""
        schema = schema or self.schema
        return AttributedGraph(
            self.indptr,
            self.indices,
            self.attributes,
            schema,
            targets=targets or self.targets,
            report=self.report,
            features=self.features if schema == self.schema else None,
            edge_rows=self.edge_rows,
            directed=self.directed,
        )

    def edge_table(self) -> pd.DataFrame:
        """Every edge as it was given, repeats and loops too: `source`, `target`, its attributes."""
        edges = self.edge_rows
        table = {"source": self.ids[edges.heads], "target": self.ids[edges.tails]}
        for name, column in edges.attributes.items():
            while name in table:
                name = f"original_{name}"
            table[name] = column
        return pd.DataFrame(table)

    def to_networkx(self) -> "nx.Graph":
        """A networkx graph with node and edge data, in which a missing value is an absent key.

        It is directed if the edges have a direction, and a multigraph if parallel edges differ in
        their attributes. Loops and exact repeats are left out.
        """
        import networkx as nx

        edges = self.edge_rows.distinct()
        simple, multi = (
            (nx.DiGraph, nx.MultiDiGraph) if edges.directed else (nx.Graph, nx.MultiGraph)
        )
        graph = simple() if pd.Index(edges.pairs()).is_unique else multi()
        graph.add_nodes_from(zip(self.ids.tolist(), _records(self.attributes), strict=True))
        heads, tails = self.ids[edges.heads].tolist(), self.ids[edges.tails].tolist()
        graph.add_edges_from(zip(heads, tails, _records(edges.attributes), strict=True))
        return graph

    def save(self, path: str | PathLike[str]) -> None:
        """Write one binary file, which `sampler.load_graph` maps into memory."""
        save_graph(self, path)

    def plot(self, sample: Any = None, *, title: str | None = None) -> "Figure":
        from sampler.plot.figure import sample_figure

        marked = [] if sample is None else sample
        return sample_figure(self, marked, self._size() if title is None else title)

    def _size(self) -> str:
        return f"{counted(self.n_nodes, 'node')}, {counted(self.n_edges, 'edge')}"

    def _repr_html_(self) -> str:
        title = f"AttributedGraph: {self._size()}{', directed' * self.directed}"
        facts = column_kinds(self.schema, self.attributes.columns)
        for task, column in vars(self.targets).items():
            if column is not None:
                facts[f"Target of {task}"] = column
        return summary_html(title, facts, self.attributes.head(FIRST_ROWS), self.n_nodes)

    def __repr__(self) -> str:
        size = f"{self.n_nodes:,} nodes, {self.n_edges:,} edges"
        return f"AttributedGraph({size}, {'directed, ' * self.directed}{self.schema})"


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    rows = table.to_dict("records") or [{}] * len(table)
    return [{name: cell for name, cell in row.items() if not is_missing(cell)} for row in rows]
