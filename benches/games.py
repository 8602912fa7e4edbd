"""The rules judge beside bare runs, and beside the first release. Usage: games.py BIN FIRST_GRADE."""

import resource
import statistics
import sys
from pathlib import Path

from measure import agree, medians, output, row, seconds, shown, start

FREEFORM = Path(__file__).resolve().parent.parent / "fixtures/freeform"
FIRST = Path(sys.argv[2]).resolve()
PENNY_PITCH = FREEFORM / "pennypitch/PlayAgain.java"
PROGRAMS = {
    "mkfield": ("Boxed.java", "list_of_lists.py"),
    "ant": ("Walker.java", "ring_of_dots.py"),
    "pennypitch": ("PlayAgain.java", "final_only.py"),
    "life": ("Labels.java", "enter_and_blanks.py"),
    "craps": ("Table.java", "chatty.py"),
    "mastermind": ("Codebreaker.java", "prompts.py"),
}


def processor_time(command: str) -> float:
    """Of the command and all that it starts. It must succeed, which a grading does only with full marks."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def penny_pitch() -> None:
    Path("typed").write_text("\n\n\nn\n")
    output(f"javac -d . {PENNY_PITCH}; mkdir class")
    ours, bare = medians([f"grade run pennypitch {PENNY_PITCH} --judge rules", "exec java PlayAgain < typed"], 7)
    row("a right Java Penny Pitch, with its build", shown(ours), f"one bare run: {shown(bare)}", f"{ours / bare:.0f} runs")
    for student in range(30):
        Path(f"class/s{student}.java").write_text(f"// {student}\n{PENNY_PITCH.read_text()}")
    whole = seconds("grade class pennypitch class --judge rules --format csv > marks.csv;")
    agree(str(Path("marks.csv").read_text().count(",graded,100,")), "30", "the marks")
    row("a class of 30 of them", shown(whole), f"one: {shown(ours)}", f"{whole / ours:.0f} ×")


def six_assignments() -> None:
    totals = []
    for at, language in enumerate(("Java", "Python")):
        jobs = [f"run {name} {FREEFORM / name / files[at]} --judge rules" for name, files in PROGRAMS.items()]
        pairs = [[processor_time(f"{grade} {job}") for grade in ("grade", FIRST)] for job in jobs]
        totals.append([sum(column) for column in zip(*pairs, strict=True)])
        (ours, first), middle = totals[-1], statistics.median(own / other for own, other in pairs)
        ratio = f"{ours / first:.2f} ×; median {middle:.2f}"
        row(f"CPU time of the six random assignments in {language}", shown(ours), f"first release: {shown(first)}", ratio)
    ours, first = (sum(column) for column in zip(*totals, strict=True))
    row("those twelve", shown(ours), f"first release: {shown(first)}", f"{ours / first:.2f} ×")


with start():
    penny_pitch()
    six_assignments()
