"""Samplers that step from node to node."""
