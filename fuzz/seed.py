"""Fills a fuzz target's corpus from the fixtures. Usage: seed.py TARGET, in the project's root."""

import io
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import tomllib

NAMES = ["sweep", "mkfield", "ant", "pennypitch", "life", "life-infinite", "tobin", "tobin-hex", "craps", "mastermind"]
PATTERNS = [
    "#CXRLE Pos=-1,2\nx = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!",
    "[M2]\n#R 23/3\n.*$..*$***$\n4 0 1 0 1\n5 2 0 0 2\n",
    "#Life 1.05\n#P -1 2\n.*\n**\n",
    "#Life 1.06\n0 -1\n1 0\n",
    "!a\n.O\nOO\n",
]

ENDINGS = ["py", "java", "c", "cpp", "js", "rs"]
CALLS = ['f([1, 2], "a") == {"k": (1, 2.5)}', "x = [3]; g(x); x", 'f() == prints("a\\n")', "[true, None, -1e3, {1, 2}, 'c']"]
QUESTIONS = "Your name? \x011. Play\n2. Quit\nChoice: \x01Rows: \x01Bet? \x01Press Enter\x01Guess (-1 to quit): \x01Again? \x01"
FIXTURES = Path("fixtures")


def picked(pick: int, data: bytes) -> bytes:
    return bytes([pick]) + data


def transcripts() -> list[dict[str, str]]:
    found: list[dict[str, str]] = tomllib.loads((FIXTURES / "freeform/transcripts.toml").read_text("utf-8"))["transcript"]
    return found


def for_input() -> list[bytes]:
    return [path.read_bytes() for path in FIXTURES.rglob("*.in")] + [text.encode() for text in PATTERNS]


def for_output() -> list[bytes]:
    seeds = [f"{NAMES.index(t['assignment']):c}{t.get('input', '')}\0{t['output']}".encode() for t in transcripts()]
    return [*seeds, b"\x04\0" + (FIXTURES / "examples/life.ans").read_bytes()[:1400]]


def for_talk() -> list[bytes]:
    seeds = [picked(pick, QUESTIONS.encode()) for pick in range(16)]
    for transcript in transcripts():
        run = transcript["output"].replace("? ", "? \x01").encode()[:600]
        seeds.append(picked(NAMES.index(transcript["assignment"]), b"\0".join([run] * 3)))
    rolls = "Bet? \x01Roll 3 and 4: 7. You win! $125\nBet? \x01Roll 2 and 2: 4\nRoll 6 and 1: 7. You lose. $100\n"
    pegs = "Guess: \x011 black, 2 gray\nGuess: \x01B W . .\nGuess: \x01You win! 330 points"
    prizes = "KITE . . . .\n. DRUM . . .\n. . KITE . .\n. . . DRUM* .\n. . . . .\n\n" * 2
    for picks, said in (((8, 10, 11), rolls), ((9, 15), pegs), ((12,), prizes), ((13, 14), ".*...\n.**..\n.....\n" * 5)):
        seeds += [picked(pick, "\0".join([said] * 3).encode()) for pick in picks]
    for shown in ("The area is {0}.5 and {1:,}", "[{0}, 2, {1}] is {2}", "* {0}\n** {0}\n*** {1}", "Hi, x{0}y! {2}"):
        runs = [f"{n}\n\x01Number? ‹{n}›\n" + shown.format(n * n, 999 * n, ["odd", "even"][n % 2]) for n in (2, 5, 8)]
        seeds.append(picked(16, "\0".join(runs * 2).encode()))
    return seeds


def archives() -> list[bytes]:
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for name in ("ada_1001_7_a-1.py", "Bo Li_12_assignsubmission_file_/a.c"):
            archive.writestr(name, "1\n")
    with tarfile.open(fileobj=tarred, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        tar.addfile(tarfile.TarInfo("ada/a.py"))
    stored = [picked(pick, path.read_bytes()) for path in (FIXTURES / "archives").iterdir() for pick in (13, 15)]
    return [picked(13, zipped.getvalue()), picked(14, tarred.getvalue()[:1536]), *stored]


def for_files() -> list[bytes]:
    patterns = [(pick, f"*.{ending}") for pick, ending in enumerate(ENDINGS)]
    patterns += [(8, "*.csv"), (8, "*_sheet.xml"), (8, "*.ods")]
    patterns += [(9, "assignment.toml"), (11, "results.json"), (11, "least.json"), (12, "marks.json")]
    roots = (FIXTURES, Path("src/grade/spec/templates"))
    seeds = [picked(pick, path.read_bytes()) for pick, pattern in patterns for root in roots for path in root.rglob(pattern)]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["javac", "-d", folder, FIXTURES / "freeform/tobin/Working.java"], check=True)
        seeds += [picked(7, path.read_bytes()) for path in Path(folder).rglob("*.class")]
    seeds += [picked(6, call.encode()) for call in CALLS]
    seeds.append(picked(10, b"type: pass-fail\nvalidator_flags: float_tolerance 1e-6\nlimits:\n  memory: 256\n"))
    seeds.append(picked(16, b'{"cells": [{"cell_type": "code", "source": ["%time\\n", "print(1)"]}]}'))
    return seeds + archives()


def for_requests() -> list[bytes]:
    calls = (FIXTURES / "page-requests.txt").read_bytes()
    return [calls, *calls.splitlines()]


target = sys.argv[1]
seeds = {"input": for_input, "output": for_output, "talk": for_talk, "files": for_files, "requests": for_requests}[target]()
for number, seed in enumerate(seeds):
    Path(f"fuzz/corpus/{target}/seed-{number}").write_bytes(seed)
