"""Numba kernels. They see only arrays, allocate nothing, and load when a learner first needs them."""
