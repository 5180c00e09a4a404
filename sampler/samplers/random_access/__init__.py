"""Samplers that need random nodes, random edges or the list of all nodes."""
