"""A subgraph that looks like its graph, found by simulated annealing."""
