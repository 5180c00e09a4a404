"""The sheet in which someone labels nodes: its file, and what its rows say."""
