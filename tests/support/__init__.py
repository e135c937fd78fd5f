"""Slow, obvious twins and other helpers for the tests."""
