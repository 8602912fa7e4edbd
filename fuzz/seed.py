"""Fills a fuzz target's corpus from the fixtures. Usage: seed.py TARGET, in the project's root."""

import sys
from pathlib import Path

import tomllib

NAMES = ["sweep", "mkfield", "ant", "pennypitch", "life", "life-infinite", "tobin", "tobin-hex", "craps", "mastermind"]
PATTERNS = [
    "#CXRLE Pos=-1,2\nx = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!",
    "[M2]\n#R 23/3\n.*$..*$***$\n4 0 1 0 1\n5 2 0 0 2\n",
    "#Life 1.05\n#P -1 2\n.*\n**\n",
    "#Life 1.06\n0 -1\n1 0\n",
    "!a\n.O\nOO\n",
]

target = sys.argv[1]
if target == "input":
    seeds = [path.read_bytes() for path in Path("fixtures").rglob("*.in")] + [text.encode() for text in PATTERNS]
else:
    transcripts = tomllib.loads(Path("fixtures/freeform/transcripts.toml").read_text("utf-8"))["transcript"]
    seeds = [f"{NAMES.index(t['assignment']):c}{t.get('input', '')}\0{t['output']}".encode() for t in transcripts]
    seeds.append(b"\x04\0" + Path("fixtures/examples/life.ans").read_bytes()[:1400])
for number, seed in enumerate(seeds):
    Path(f"fuzz/corpus/{target}/seed-{number}").write_bytes(seed)
