"""The features of a pathway in a genome."""

from pathloom.metabolism.features import organism, steps, surroundings  # noqa: F401 (each registers its own)
from pathloom.metabolism.features.base import DIRECTIONS, FEATURES, Feature, feature_matrix, label

__all__ = ["DIRECTIONS", "FEATURES", "Feature", "feature_matrix", "label"]
