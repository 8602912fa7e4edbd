"""The rules judge beside bare runs. Usage: games.py BIN."""

from pathlib import Path

from measure import agree, medians, output, row, seconds, shown, start

FREEFORM = Path(__file__).resolve().parent.parent / "fixtures/freeform"
PENNY_PITCH = FREEFORM / "pennypitch/PlayAgain.java"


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


with start():
    penny_pitch()
