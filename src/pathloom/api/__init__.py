"""The public verbs: the only place that joins readers, engines and reports."""
