"""Run a command, then print its seconds and peak memory as a last line of JSON.

This is a process of its own because a child's peak memory starts at that of its parent.
"""

import json
import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    status = subprocess.call(sys.argv[1:])
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    unit = 1 if sys.platform == "darwin" else 1024
    print(json.dumps({"process_seconds": seconds, "peak_bytes": peak * unit}))
    sys.exit(status)
