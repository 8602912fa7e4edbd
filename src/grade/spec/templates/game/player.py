"""Finds the number by halving. Each line of stdin is a turn: {"text": "...", "waiting": true}."""

import json
import re
import sys
from pathlib import Path
from typing import NoReturn

FEEDBACK = Path(sys.argv[3])


def reject(message: str) -> NoReturn:
    (FEEDBACK / "teammessage.txt").write_text(message)
    sys.exit(43)


def ask_the_teacher(message: str) -> NoReturn:
    (FEEDBACK / "teammessage.txt").write_text(message)
    sys.exit(44)


def guess(number: int) -> str:
    """Types a guess, and gives the one hint that the program prints for it."""
    print(number, flush=True)
    turn = json.loads(input())
    text = turn["text"].lower()
    hints = {"low": r"too (low|small)|higher", "high": r"too (high|big|large)|lower", "correct": r"\bcorrect|got it"}
    said = [hint for hint, words in hints.items() if re.search(words, text)]
    if len(said) != 1:
        # The program may have other words for it, so this is not a reason to take points.
        ask_the_teacher(f"after the guess {number}, it does not say just one of too low, too high and correct")
    if said != ["correct"] and not turn["waiting"]:
        reject(f"it ends after the wrong guess {number}")
    return said[0]


if not json.loads(input())["waiting"]:
    reject("it asks for no guess")
low, high = 1, 100
while low <= high:
    middle = (low + high) // 2
    hint = guess(middle)
    if hint == "correct":
        # For the test of fairness: what was drawn, and the range that it should come from.
        (FEEDBACK / "draws.txt").write_text(f"number {middle} 1 100\n")
        sys.exit(42)
    low, high = (middle + 1, high) if hint == "low" else (low, middle - 1)
reject("no number from 1 to 100 fits its hints")
