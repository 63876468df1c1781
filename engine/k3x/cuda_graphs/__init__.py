"""Whole passes as CUDA graphs. Launched one by one from Python, small kernels starve a GPU."""
