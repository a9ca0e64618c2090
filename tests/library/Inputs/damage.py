"""Runs copies of a program whose debug information is damaged. None may crash or hang.

Usage: damage.py PROGRAM COPIES
"""

import random
import re
import subprocess
import sys
from pathlib import Path

program, copies = Path(sys.argv[1]), int(sys.argv[2])
headers = subprocess.check_output(["readelf", "-SW", program], text=True)
pattern = r"\.debug_(?:info|abbrev|str|loclists) +PROGBITS +\w+ (\w+) (\w+)"
sections = [(int(start, 16), int(size, 16)) for start, size in re.findall(pattern, headers)]
info = sections[0]
damaged = program.with_suffix(".damaged")
refused = 0

for seed in range(copies):
    chance = random.Random(seed)
    image = bytearray(program.read_bytes())
    start, size = chance.choice([info, info, *sections])
    for _ in range(chance.choice([1, 2, 4, 16])):
        place = start + chance.randrange(size)
        image[place] = chance.choice([0, 255, chance.randrange(256), (image[place] + 8) % 256])
    damaged.write_bytes(image)
    damaged.chmod(0o755)
    run = subprocess.run([damaged], capture_output=True, errors="replace", timeout=120)
    is_refusal = run.returncode == 1 and ": error: ferry_" in run.stderr
    assert run.returncode == 0 or is_refusal, (seed, run.returncode, run.stderr)
    refused += is_refusal

assert 0 < refused < copies, f"{refused} of {copies} copies were refused"
