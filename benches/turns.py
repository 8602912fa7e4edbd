"""What one question and its answer cost on the grader's terminal, beside Python's `pty`. Usage: turns.py BIN."""

import os
import pty
import statistics
import time
from pathlib import Path

from measure import agree, medians, output, row, shown, start

TURNS = 4000
# Each asks for a line and repeats it, until it gets a 0.
PROGRAMS = {
    "C": (
        "echo.c",
        '#include <stdio.h>\nint main(void) { int n; while (printf("> "), scanf("%d", &n) == 1 && n) printf("=%d\\n", n); }',
        "./echo",
    ),
    "Python": ("echo.py", "while n := int(input('> ')): print(f'={n}')", "python3 echo.py"),
    "Java": (
        "Echo.java",
        "class Echo { public static void main(String[] a) { var in = new java.util.Scanner(System.in); while (true) {"
        ' System.out.print("> "); int n = in.nextInt(); if (n == 0) return; System.out.println("=" + n); } } }',
        "java -cp . Echo",
    ),
    "Node": (
        "echo.js",
        "const io = require('readline').createInterface({ input: process.stdin }), ask = () => process.stdout.write('> ');"
        " ask(); io.on('line', n => { if (n === '0') process.exit(); console.log('=' + n); ask(); });",
        "node echo.js",
    ),
}


def peer_turn(command: str) -> float:
    """The peer is told the prompt, so it need not find out when the program waits."""
    child, terminal = pty.fork()
    if child == 0:
        os.execvp(command.split()[0], command.split())
    times = []
    for typed in [b"7\n"] * TURNS + [b"0\n"]:
        said = b""
        while not said.endswith(b"> "):
            said += os.read(terminal, 4096)
        times.append(time.perf_counter())
        os.write(terminal, typed)
    os.waitpid(child, 0)
    os.close(terminal)
    return (times[-1] - times[0]) / TURNS


with start():
    for file, source, _ in PROGRAMS.values():
        Path(file).write_text(source)
    output("cc -o echo echo.c && javac Echo.java")
    Path("many").write_text("7\n" * TURNS + "0\n")
    Path("none").write_text("0\n")
    for language, (_, _, command) in PROGRAMS.items():
        talks = [f"grade replay -- {command} < {keys}" for keys in ("many", "none")]
        agree(str(output(talks[0]).count("=7")), str(TURNS), language)
        many, none = medians(talks, 5)
        ours, peer = (many - none) / TURNS, statistics.median(peer_turn(command) for _ in range(3))
        row(f"a turn in {language}", shown(ours), f"`pty`: {shown(peer)}", f"{ours / peer:.1f} ×")
