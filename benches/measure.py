"""Times commands side by side."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def start() -> tempfile.TemporaryDirectory[str]:
    """Puts the binaries in the folder named on the command line first on PATH, and moves to an empty folder."""
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve()}{os.pathsep}{os.environ['PATH']}"
    folder = tempfile.TemporaryDirectory()
    os.chdir(folder.name)
    print("| Work | Ours | Peer | Ratio |\n|---|---|---|---|")
    return folder


def output(command: str) -> str:
    return subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True, capture_output=True, text=True).stdout


def seconds(command: str) -> float:
    """One run. A command with no shell syntax is started directly."""
    words = ["sh", "-c", command] if set(command) & set("<|;") else command.split()
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    began = time.perf_counter()
    status = os.waitpid(os.posix_spawnp(words[0], words, os.environ, file_actions=quiet), 0)[1]
    if status != 0:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - began


def medians(commands: list[str], rounds: int) -> list[float]:
    """The commands take turns, so that a change in the machine's speed touches all alike."""
    times = [[seconds(command) for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def metered(command: str) -> tuple[str, float, float]:
    """The output, the seconds, and the peak memory in MiB."""
    began = time.perf_counter()
    printed = output(f"/usr/bin/time -o peak -f %M {command}")
    return printed, time.perf_counter() - began, int(Path("peak").read_text()) / 1024


def agree(ours: str, theirs: str, work: str) -> None:
    if ours != theirs:
        sys.exit(f"the outputs differ: {work}")


def shown(duration: float) -> str:
    return f"{duration:.2f} s" if duration >= 1 else f"{duration * 1000:.3g} ms"


def row(work: str, ours: str, peer: str, ratio: str) -> None:
    print(f"| {work} | {ours} | {peer} | {ratio} |", flush=True)
