"""A class of Python functions, beside running pytest on each. Usage: calls.py BIN."""

import subprocess
import sys
import time
from pathlib import Path

from measure import agree, output, row, shown, start

CLASS = 500
CALLS = [(f"search({x}, [1, 5, 10])", sum(x > item for item in (1, 5, 10))) for x in range(11)]
SOURCE = "def search(x, items):\n    return len([item for item in items if item {} x])  # {}\n"


def with_pytest() -> tuple[int, float]:
    """How many pass, and how long that takes to find."""
    tests = (f"def test_{at}():\n    assert {call} == {answer}\n" for at, (call, answer) in enumerate(CALLS))
    Path("test_search.py").write_text("from search import search\n" + "".join(tests))
    passed, began = 0, time.perf_counter()
    for student in range(CLASS):
        Path("search.py").write_text(Path(f"class/s{student}.py").read_text())
        command = [sys.executable, "-B", "-m", "pytest", "-q", "--tb=line", "-p", "no:cacheprovider", "test_search.py"]
        passed += subprocess.run(command, capture_output=True).returncode == 0
    return passed, time.perf_counter() - began


with start():
    output("mkdir -p search/cases class")
    Path("search/cases/search.calls").write_text("".join(f"{call} == {answer}\n" for call, answer in CALLS))
    for student in range(CLASS):
        Path(f"class/s{student}.py").write_text(SOURCE.format(["<", "<="][student % 2], student))
    began = time.perf_counter()
    marks = output("grade class search class --jobs 1 --format csv")
    ours, (passed, theirs) = time.perf_counter() - began, with_pytest()
    agree(str(marks.count(",graded,100,")), str(passed), "the marks")
    work = f"{CLASS} Python functions, {len(CALLS)} calls each, on one core"
    row(work, shown(ours), f"`pytest` on each: {shown(theirs)}", f"{ours / theirs:.2f} ×")
