"""How much memory the benchmark's process has used. It needs a Unix system."""

import resource
import sys


def peak_megabytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit // 10**6
