"""Times `propagate` from arrays to arrays: python time_propagate.py [COUNT] [DEVICE]."""

import sys
import time

import numpy as np
import pytellurion as tl

count = int(sys.argv[1]) if len(sys.argv) > 1 else 1_500_000
device = sys.argv[2] if len(sys.argv) > 2 else "auto"
made = tl.Bodies.generate(count)
position, velocity, center = np.array(made.position), np.array(made.velocity), made.center[0]

for run in range(6):
    start = time.perf_counter()
    bodies = tl.Bodies(position, velocity, 2461041.5, center)
    middle = time.perf_counter()
    result = tl.propagate(bodies, "2036-01-01", center="Sun", device=device).position
    assert result.shape == position.shape
    end = time.perf_counter()
    print(f"call {run + 1}: {end - start:.3f} s, of which Bodies {middle - start:.3f} s")
