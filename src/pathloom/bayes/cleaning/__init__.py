"""From a table as measured to complete data fit for learning: screen, normalise, transform, adjust, impute."""
