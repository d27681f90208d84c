"""What every other package builds on: the two seams, errors, statistics and the parallel runner."""

VERSION = "0.1.0"
