"""Functional linkage: evidence about pairs of genes in, a map and networks around query genes out."""
