"""Samplers that grow outward from all that they hold."""
