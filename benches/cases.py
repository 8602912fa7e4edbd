"""Ten cases of a small Python program, beside check50 and a bare shell loop. Usage: cases.py BIN."""

import json
import os
import shutil
import sys
from pathlib import Path

from measure import agree, medians, output, row, shown, start

CASES = [(3 * number + 1, 7 * number + 4) for number in range(10)]
PROGRAM = "width = int(input())\nheight = int(input())\nprint(width {} height)\n"
CHECK = """
@check50.check()
def case_{number}():
    "case {number}"
    run = check50.run("python3 area.py").stdin("{width}", prompt=False).stdin("{height}", prompt=False)
    run.stdout("{area}\\n", regex=False).exit(0)
"""

OURS = "grade run {assignment} area.py"
# With --dev, check50 takes its checks from a folder and uses no network.
CHECK50 = "check50 --dev ../checks --log-level error --output {format}"
LOOP = "for case in ../exact/cases/*.in; do python3 area.py < $case | diff -q - ${case%.in}.ans || exit 1; done"


def write_assignments() -> None:
    """The same cases three times: with their answers, with a solution for the values judge, and as checks."""
    output("mkdir -p exact/cases values/cases checks student")
    Path("values/solution.py").write_text(PROGRAM.format("*"))
    Path("values/assignment.toml").write_text('version = 1\nreference = "solution.py"\njudge = "values"\n')
    checks = "import check50\n"
    for number, (width, height) in enumerate(CASES):
        for assignment in ("exact", "values"):
            Path(f"{assignment}/cases/{number}.in").write_text(f"{width}\n{height}\n")
        Path(f"exact/cases/{number}.ans").write_text(f"{width * height}\n")
        checks += CHECK.format(number=number, width=width, height=height, area=width * height)
    Path("checks/__init__.py").write_text(checks)
    Path("checks/.cs50.yml").write_text("check50: true\n")


def check_that_all_agree(operator: str, passing: int) -> None:
    Path("area.py").write_text(PROGRAM.format(operator))
    checks = json.loads(output(CHECK50.format(format="json") + " || true"))["results"]
    agree(str(sum(check["passed"] for check in checks)), str(passing), "check50's verdicts")
    for assignment in ("../exact", "../values"):
        report = json.loads(output(OURS.format(assignment=assignment) + " --format json || true"))
        verdicts = [case["verdict"] for case in report["submissions"][0]["cases"]]
        agree(str(verdicts.count("accepted")), str(passing), f"the verdicts of {assignment}")


if not shutil.which("check50"):
    sys.exit("check50 is not on PATH; install it with pip, or leave `cases` out of PARTS")
with start():
    # All three start this very Python, and not a shim that would cost a peer its time in every case.
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    write_assignments()
    os.chdir("student")
    check_that_all_agree("+", 0)
    check_that_all_agree("*", len(CASES))
    commands = [OURS.format(assignment="../exact"), OURS.format(assignment="../values"), CHECK50.format(format="ansi"), LOOP]
    exact, values, check50, loop = medians(commands, 9)
    peers = f"check50: {shown(check50)}; a shell loop: {shown(loop)}"
    for work, ours in (("ten cases of a small Python program", exact), ("the same, judged by its values", values)):
        row(work, shown(ours), peers, f"{ours / check50:.2f} ×; {ours / loop:.2f} ×")
