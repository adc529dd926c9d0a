"""What every other part stands on: arguments, the Earth, graph kernels, sampling, files."""
