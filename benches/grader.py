"""The grader beside a shell loop, and on a class ten times as large. Usage: grader.py BIN."""

from pathlib import Path

from measure import agree, medians, metered, output, row, shown, start

RIGHT = (Path(__file__).resolve().parent.parent / "fixtures/submissions/sweep/accepted/minesweeper.c").read_text()
LOOP = "for case in cases/*.in; do timeout 2 ./right < $case | diff -q - ${case%.in}.ans || exit 1; done"


def one_case() -> None:
    Path("right.c").write_text(RIGHT)
    output("cc -o right right.c; grade cases sweep --cases 985 --out cases")
    # `class` refuses to run unless every protection is in force. Its build is counted too.
    output("mkdir one; cp right.c one/")
    ours, loop = (time / 1000 for time in medians(["grade class sweep one --cases 985", LOOP], 3))
    peer = f"`timeout` and `diff`: {shown(loop)}"
    row("a case of a small C program, confined", shown(ours), peer, f"{ours / loop:.2f} ×")


def class_of(size: int) -> tuple[float, float]:
    """Every other submission is wrong, and so is diagnosed."""
    Path(f"class{size}").mkdir()
    for student in range(size):
        Path(f"class{size}/s{student}.c").write_text(RIGHT.replace("k < 9", f"k < {8 + student % 2}"))
    printed, duration, peak = metered(f"grade class sweep class{size} --cases 0 --out marks{size} --format csv")
    agree(str(printed.count(",graded,100,")), str(size // 2), "the marks")
    return duration, peak


with start():
    one_case()
    (small, _), (large, most) = class_of(100), class_of(1000)
    ours_shown, ratio = f"{shown(large)}, {most:.0f} MiB", f"{large / small:.1f} ×"
    row("1,000 submissions in C", ours_shown, f"100: {shown(small)}", ratio)
