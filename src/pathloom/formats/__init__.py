"""One module for each file format, to and from the core types."""
