"""Bayesian networks from measurements: in-memory data in, networks out."""
