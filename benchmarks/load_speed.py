"""Reading a full-size CODWOE file, made by repeating the English trial file's entries.

Usage: python benchmarks/load_speed.py   (with GLOSSATOR_DATA set)
"""

import json
import os
import tempfile
from itertools import cycle, islice
from pathlib import Path

from timing import measure

ENTRIES = 43_608
OURS = "import glossator, sys; glossator.read_dictionary(sys.argv[1])"
PLAIN = """import json, numpy, sys
entries = json.load(open(sys.argv[1]))
tables = [numpy.float32([e[name] for e in entries]) for name in ("sgns", "char", "electra")]
"""

trial = Path(os.environ["GLOSSATOR_DATA"]) / "codwoe-trial/en.trial.complete.json"
entries = islice(cycle(map(json.dumps, json.loads(trial.read_bytes()))), ENTRIES)
with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
    for number, entry in enumerate(entries):
        print("," if number else "[", entry, file=file, end="")
    print("]", file=file, flush=True)
    print(f"{file.tell() / 1e6:.0f} MB")
    ours = measure("glossator", "-c", OURS, file.name)
    plain = measure("json and NumPy", "-c", PLAIN, file.name)
print(f"{plain[0] / ours[0]:.1f} times faster, in 1/{plain[1] / ours[1]:.1f} of the memory")
