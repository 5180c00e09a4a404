"""The attributed graph."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.errors import DataError, ParameterError, unknown_name
from sampler.graph.binary import save_graph
from sampler.graph.building import (
    BuildReport,
    check_tables,
    locate,
    networkx_tables,
    nullable,
    simple_adjacency,
)
from sampler.graph.features import Features, encode, is_missing
from sampler.graph.ids import as_index
from sampler.graph.infer import infer_schema
from sampler.graph.schema import Names, Schema, Targets

if TYPE_CHECKING:
    import networkx as nx


class AttributedGraph:
    """A simple undirected graph with a table of node attributes. Treat it as read-only.

    Node `i` has the id `ids[i]`, row `i` of `attributes` and of `features`, and the neighbors
    `indices[indptr[i]:indptr[i + 1]]`. `attributes` keeps every column; `schema` names those
    that count as content.
    """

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
    ) -> None:
        if not len(attributes):
            raise DataError("The graph has no nodes. Give at least one edge or one node row.")
        self.indptr = indptr
        self.indices = indices
        self.attributes = attributes
        self.schema = schema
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
        targets: Targets | None = None,
    ) -> "AttributedGraph":
        """Build from an edge table (ends in its first two columns) and a table indexed by id.

        The columns named are the content. With none named, every column's kind is inferred.
        """
        if edges.shape[1] < 2 and len(edges):
            raise DataError("The edge table needs two columns, one for each end of an edge.")
        ends = [as_index(edges.iloc[:, side] if len(edges) else []) for side in (0, 1)]
        table = pd.DataFrame(index=ends[0][:0]) if nodes is None else nodes
        table = table.set_axis(as_index(table.index))
        check_tables(table, ends)
        ids, heads, tails = locate(table.index, *ends)
        indptr, indices, report = simple_adjacency(ids, heads, tails)
        if nodes is not None:
            report = replace(report, nodes_without_row=len(ids) - len(table))
        named = any(names is not None for names in (categorical, numeric, tags))
        schema = Schema(categorical, numeric, tags) if named else infer_schema(table)
        if len(ids) > len(table):
            table = nullable(table).reindex(ids)
        return cls(indptr, indices, table, schema, targets=targets, report=report)

    @classmethod
    def from_networkx(
        cls,
        graph: "nx.Graph",
        *,
        categorical: Names = None,
        numeric: Names = None,
        tags: Names = None,
        targets: Targets | None = None,
    ) -> "AttributedGraph":
        """Build from any networkx graph; node data become the attributes."""
        edges, nodes = networkx_tables(graph)
        return cls.from_frames(
            edges, nodes, categorical=categorical, numeric=numeric, tags=tags, targets=targets
        )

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

    def neighbors(self, node: Hashable) -> list[Hashable]:
        (row,) = self.positions([node])
        return self.ids[self.indices[self.indptr[row] : self.indptr[row + 1]]].tolist()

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

        return connected_components(self.adjacency(), directed=False)[1]

    def subgraph(self, nodes: Iterable[Hashable]) -> "AttributedGraph":
        """The subgraph induced by these ids, in the order of their first mention."""
        rows = pd.unique(self.positions(nodes))
        inner = sparse.triu(self.adjacency()[rows][:, rows], format="coo")
        table = self.attributes.iloc[rows]
        indptr, indices, _ = simple_adjacency(table.index, inner.row, inner.col)
        return AttributedGraph(indptr, indices, table, self.schema, targets=self.targets)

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
        )

    def to_networkx(self) -> "nx.Graph":
        """A networkx graph in which a missing value is an absent key."""
        import networkx as nx

        graph = nx.Graph()
        rows = self.attributes.to_dict("records") or [{}] * self.n_nodes
        graph.add_nodes_from(
            (node, {name: cell for name, cell in row.items() if not is_missing(cell)})
            for node, row in zip(self.ids.tolist(), rows, strict=True)
        )
        heads, tails = self.edge_positions()
        graph.add_edges_from(zip(self.ids[heads].tolist(), self.ids[tails].tolist(), strict=True))
        return graph

    def save(self, path: str | PathLike[str]) -> None:
        """Write one binary file, which `sampler.load_graph` maps into memory."""
        save_graph(self, path)

    def __repr__(self) -> str:
        return f"AttributedGraph({self.n_nodes:,} nodes, {self.n_edges:,} edges, {self.schema})"
