"""A lab of five exercises, beside the same exercises graded one after another. Usage: labs.py BIN."""

import json
from pathlib import Path

from measure import agree, medians, output, row, shown, start

FORMULAS = {"square": "n * n", "twice": "2 * n", "cube": "n ** 3", "half": "n / 2", "successor": "n + 1"}
STUDENTS = [f"s{number:02}" for number in range(20)]
INPUTS = [3, 7, 12, 40, 91]


def program(formula: str, comment: str) -> str:
    return f'# {comment}\nn = int(input("Number: "))\nprint("The result is", {formula})\n'


def write(path: str, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def write_lab_and_classes() -> None:
    """Every fourth program is wrong. Each lies in the class of the lab, and in the class of its own exercise."""
    for place, (exercise, formula) in enumerate(FORMULAS.items()):
        write(f"lab/{exercise}/solution.py", program(formula, "solution"))
        write(f"lab/{exercise}/assignment.toml", 'version = 1\nreference = "solution.py"\njudge = "values"\n')
        for number in INPUTS:
            write(f"lab/{exercise}/cases/{number}.in", f"{number}\n")
        for index, student in enumerate(STUDENTS):
            source = program(formula if (index + place) % 4 else f"{formula} + 1000", student)
            write(f"class/{student}/{exercise}.py", source)
            write(f"class-{exercise}/{student}/{exercise}.py", source)


def total_of(command: str) -> float:
    submissions = json.loads(output(f"{command} --format json"))["submissions"]
    return float(sum(graded["score"] for graded in submissions))


with start():
    write_lab_and_classes()
    together = "grade class lab class --points 500"
    apart = [f"grade class lab/{exercise} class-{exercise}" for exercise in FORMULAS]
    agree(str(total_of(together)), str(sum(map(total_of, apart))), "the lab's marks")
    ours, peer = medians([together, "; ".join(apart)], 3)
    row("a lab of five exercises, 20 students", shown(ours), f"each exercise apart: {shown(peer)}", f"{ours / peer:.2f} ×")
