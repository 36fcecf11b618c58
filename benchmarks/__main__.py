"""Run every benchmark, or those named: python -m benchmarks [speed pages ...]"""

import sys
from importlib import import_module

NAMES = ("nist", "recovery", "rates", "speed", "batch", "reading", "pages", "visitors")

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(NAMES)}.")
for name in sys.argv[1:] or NAMES:
    print(f"\n== {name} ==", flush=True)
    import_module(f"benchmarks.{name}").main()
