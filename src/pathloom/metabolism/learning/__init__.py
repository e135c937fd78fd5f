"""Classifiers: fitting, storing, explaining and evaluating them."""
