"""The input hook for Python, which imports a module of this name before it runs a script."""

from __future__ import annotations

import _random
import io
import os
import sys
import time

# Importing `typing` for this flag would cost every start some time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

END_OF_INPUT = b"\x04"


class AnnouncedInput(io.RawIOBase):
    """Standard input, which prints the read mark each time that it needs a new line."""

    def __init__(self, mark: bytes) -> None:
        self.mark = mark
        # With any file but 0, input() reads through sys.stdin, even at a terminal.
        self.source = io.FileIO(os.dup(0), "r", closefd=False)
        self.screen = os.dup(1)
        self.is_within_line = False

    def readable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.source.fileno()

    def readinto(self, buffer: Any) -> int:
        if not self.is_within_line:
            os.write(self.screen, self.mark)
        typed = self.source.read(len(buffer))
        if typed == END_OF_INPUT:
            typed = b""
        self.is_within_line = typed != b"" and not typed.endswith(b"\n")
        buffer[: len(typed)] = typed
        return len(typed)


def announce_reads(mark: bytes) -> None:
    sys.stdin = io.TextIOWrapper(io.BufferedReader(AnnouncedInput(mark)), encoding="utf-8", errors="surrogateescape")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)


def skip_pauses() -> None:
    """Makes time.sleep return at once, and moves the clocks on by as much."""
    skipped = 0.0
    true_sleep = time.sleep

    def sleep(seconds: float) -> None:
        nonlocal skipped
        # The true function raises the error that a wrong argument deserves.
        true_sleep(0 if isinstance(seconds, (int, float)) and seconds >= 0 else seconds)
        skipped += seconds

    def moved_on(clock: Callable[[], float]) -> Callable[[], float]:
        return lambda: clock() + skipped

    replace(time, "sleep", sleep)
    for name in ("time", "monotonic", "perf_counter"):
        replace(time, name, moved_on(getattr(time, name)))


def seed_generators(randomness: int) -> None:
    """Gives a seed to each generator that would have taken one from the system."""
    seeds = _random.Random()
    seeds.seed(randomness)

    class SeededRandom(_random.Random):
        def seed(self, seed: object = None, /) -> None:
            super().seed(seeds.getrandbits(128) if seed is None else seed)

    replace(_random, "Random", SeededRandom)


def skip_console_commands(names: list[str]) -> None:
    """On Windows, a command such as `pause` would print, and take some of the input."""
    true_system = os.system

    def system(command: str) -> int:
        words = str(command).lower().replace(">", " ").split()
        return 0 if words and words[0] in names else true_system(command)

    replace(os, "system", system)


def replace(module: object, name: str, value: object) -> None:
    """Sets an attribute that a type checker takes to be fixed."""
    setattr(module, name, value)


if "ANSWERKEY_READ_MARK" in os.environ:
    announce_reads(os.environ["ANSWERKEY_READ_MARK"].encode())
if "ANSWERKEY_RANDOMNESS" in os.environ:
    skip_pauses()
    seed_generators(int(os.environ["ANSWERKEY_RANDOMNESS"]))
if "ANSWERKEY_CONSOLE_COMMANDS" in os.environ:
    skip_console_commands(os.environ["ANSWERKEY_CONSOLE_COMMANDS"].split())
