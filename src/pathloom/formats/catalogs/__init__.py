"""Pathway catalogs, one module a format."""
