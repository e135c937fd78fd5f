"""From genes to the catalog's reactions."""
