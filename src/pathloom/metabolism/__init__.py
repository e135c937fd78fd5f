"""Which metabolic pathways a genome has (Dale, Popescu and Karp 2009)."""
