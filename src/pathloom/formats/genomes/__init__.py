"""Genome annotations, one module a format."""
