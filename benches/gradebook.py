"""Filling in a gradebook of 10,000 rows beside one of 1,000. Usage: gradebook.py BIN."""

import json
from pathlib import Path

from measure import agree, medians, output, row, shown, start

SIZES = (1000, 10_000)
HEADINGS = {
    "canvas": "Student,ID,SIS Login ID,Section,Sweep (5)\nPoints Possible,,,,20\n",
    "moodle": "Identifier,Full name,Email address,Status,Grade,Maximum grade\n",
}
ROWS = {
    "canvas": '"Number{0}, Student",{0},s{0},A,\n',
    "moodle": "Participant {0},Student Number{0},s{0}@example.edu,Submitted,,20.00\n",
}


def command(site: str, size: int) -> str:
    numbers = range(1, size + 1)
    marks = [{"name": f"Student Number{n}", "id": str(n), "status": "graded", "score": 75, "max_score": 100} for n in numbers]
    Path(f"{size}.json").write_text(json.dumps({"version": 1, "assignment": "sweep", "submissions": marks}))
    Path(f"{site}{size}.csv").write_text(HEADINGS[site] + "".join(ROWS[site].format(n) for n in numbers))
    words = f"grade report {size}.json --format {site} --gradebook {site}{size}.csv"
    agree(output(f"{words} | grep -cE '(A|Submitted),15'").strip(), str(size), "the rows that were filled in")
    return words


with start():
    for name in HEADINGS:
        small, large = medians([command(name, rows) for rows in SIZES], 7)
        row(f"a {name.title()} gradebook of 10,000 rows", shown(large), f"1,000: {shown(small)}", f"{large / small:.1f} ×")
