"""The review's server with 1,000 students beside 30: opening one, and saving a decision. Usage: review.py BIN."""

import json
import signal
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from measure import agree, output, row, shown, start

SIZES = (30, 1000)
TURNS = 3
# A turn lasts long enough that the reports are written behind it, as they are behind a teacher.
VISITS = 60
PAUSE = 0.05
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def graded_class(size: int) -> None:
    """Everyone is wrong, and so has a run to show, and everyone has a decision already."""
    Path(f"class{size}").mkdir()
    for student in range(size):
        Path(f"class{size}/s{student}.py").write_text("".join(f"value{line} = {student}\n" for line in range(80)))
    output(f"grade class one class{size} --out marks{size}; grade mark marks{size} wrong-answer --group --note Seen")


@contextmanager
def served(size: int) -> Iterator[str]:
    command = ["grade", "review", f"marks{size}", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(signal.SIGINT)


def timed(address: str, name: str, body: object, times: list[float]) -> Any:
    began = time.perf_counter()
    with DIRECT.open(f"{address}api/{name}", json.dumps(body).encode(), timeout=60) as reply:
        answer = reply.read()
    times.append(time.perf_counter() - began)
    return json.loads(answer)


def take_turn(size: int, turn: int, opening: list[float], saving: list[float]) -> None:
    with served(size) as address:
        for visit in range(VISITS):
            name, points = f"s{visit * 17 % size}", (turn * VISITS + visit) / 2
            entry = timed(address, "student", {"name": name}, opening)["entry"]
            order = {"students": [entry], "edits": [{"set": {"kind": "total", "points": points}}]}
            saved = timed(address, "decide", order, saving)["entries"][0][1]
            agree(str(float(saved["score"])), str(points), "the saved mark")
            time.sleep(PAUSE)


with start():
    output("mkdir one; echo 1 > one/only.in; echo ok > one/only.ans")
    opened: dict[int, list[float]] = {size: [] for size in SIZES}
    decided: dict[int, list[float]] = {size: [] for size in SIZES}
    for students in SIZES:
        graded_class(students)
    for number in range(TURNS):
        for students in SIZES:
            take_turn(students, number, opened[students], decided[students])
    for work, samples in (("opening one of 1,000 students", opened), ("saving a decision among 1,000", decided)):
        small, large = (statistics.median(samples[size]) for size in SIZES)
        row(work, shown(large), f"30: {shown(small)}", f"{large / small:.2f} ×")
