"""Plays one script again and again, each time in a fork of an interpreter in which it has never run."""

from __future__ import annotations

import sys

# The working folder comes first here, and it may hold any module.
del sys.path[0]

import _thread  # noqa: E402
import atexit  # noqa: E402
import builtins  # noqa: E402
import gc  # noqa: E402
import os  # noqa: E402
from types import CodeType, ModuleType  # noqa: E402

LINE = 3
ALONE = 255
# Importing these draws nothing and prints nothing, so it can be done once for all runs.
SHARED = """argparse collections copy dataclasses datetime decimal enum fractions functools itertools json math operator
pathlib platform pprint re secrets statistics string textwrap time typing""".split()


def names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def load(script: str) -> CodeType:
    with open(script, "rb") as source:
        code = compile(source.read(), script, "exec", dont_inherit=True)
    names, folder = names_in(code), os.path.dirname(script)
    for name in ["random", *names.intersection(SHARED)]:
        __import__(name)
    own = {name.partition(".")[0] for name in os.listdir(folder)}
    # Its own module would have been taken for the library's; and a run here is not torn down.
    if own.intersection(sys.modules) or "__del__" in names:
        sys.exit(ALONE)
    sys.path.insert(0, folder)
    return code


def play(script: str, code: CodeType) -> int:
    os.write(LINE, b"%d %d\n" % (os.getpid(), last))
    randomness, *arguments = os.fsdecode(os.read(LINE, 1 << 16)).rstrip("\n").split("\t")
    os.close(LINE)
    if not randomness:
        return ALONE
    os.environ["ANSWERKEY_RANDOMNESS"] = randomness
    for stream in range(3):
        os.set_blocking(stream, True)
    sys.modules["random"].seed()
    sys.argv = [script, *arguments]
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__file__=script, __builtins__=builtins, __annotations__={})
    status = 0
    try:
        exec(code, vars(main))
    except SystemExit as end:
        status = 0 if end.code is None else end.code & 255 if isinstance(end.code, int) else ALONE
    if _thread._count():
        return ALONE
    atexit._run_exitfuncs()
    for output in (sys.stdout, sys.stderr, sys.__stdout__):
        if output:
            output.flush()
    return status


del os.environ["ANSWERKEY_HOSTED"]
host, program, last = sys.modules["__main__"], load(sys.argv[1]), 0
gc.freeze()
while True:
    child = os.fork()
    if child == 0:
        ending = ALONE
        try:
            ending = play(sys.argv[1], program)
        finally:
            os._exit(ending)
    waited = os.waitpid(child, 0)[1]
    last = os.WEXITSTATUS(waited) if os.WIFEXITED(waited) else ALONE
