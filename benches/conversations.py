"""The rules judge beside bare runs of the same games, where no host serves them. Usage: conversations.py BIN.

It needs no Unix shell. On Linux, it measures the runner that macOS uses.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from measure import agree, row, shown, start

FREEFORM = Path(__file__).resolve().parent.parent / "fixtures/freeform"
GRADE = Path(sys.argv[1]).resolve() / "grade"
# The first makes a game write down its seed and what is typed. The second plays that game again.
RECORDING = """import random
seed, ask, log = random.getrandbits(32), input, open({log!r}, "a", buffering=1)
random.seed(seed)
print("game", seed, file=log)
def input(prompt=""):
    line = ask(prompt)
    print(line, file=log)
    return line
"""
REPEATING = "import random, sys\nrandom.seed(int(sys.argv[1]))\n"


def seconds_to_grade(assignment: str, source: str) -> float:
    Path("graded.py").write_text(source, encoding="utf-8")
    words = [str(GRADE), "run", assignment, "graded.py", "--judge", "rules", "--format", "json", "--no-hints"]
    began = time.perf_counter()
    ran = subprocess.run(words, capture_output=True, check=True, env={**os.environ, "ANSWERKEY_WITHOUT": "linux,files"})
    agree(str(float(json.loads(ran.stdout)["submissions"][0]["score"])), "100.0", assignment)
    return time.perf_counter() - began


def compare(assignment: str, name: str) -> None:
    source = (FREEFORM / assignment / name).read_text(encoding="utf-8")
    log = Path(f"{assignment}.log").resolve()
    seconds_to_grade(assignment, RECORDING.format(log=str(log)) + source)
    ours = seconds_to_grade(assignment, "import random\nrandom.seed(random.getrandbits(32))\n" + source)

    Path("bare.py").write_text(REPEATING + source, encoding="utf-8")
    games = [game.split("\n", 1) for game in log.read_text().split("game ")[1:]]
    began = time.perf_counter()
    for seed, typed in games:
        subprocess.run([sys.executable, "bare.py", seed], input=typed.encode(), capture_output=True, check=False)
    bare = time.perf_counter() - began
    replies = sum(typed.count("\n") for _, typed in games)
    row(f"{assignment}: {len(games)} games, {replies} replies", shown(ours), f"bare: {shown(bare)}", f"{ours / bare:.1f} ×")


home = Path.cwd()
with start():
    compare("craps", "chatty.py")
    compare("mastermind", "prompts.py")
    # Windows cannot remove the current folder.
    os.chdir(home)
