"""Models: fitting their parameters, and asking them questions."""
