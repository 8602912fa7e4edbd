"""Runs one script again and again, each time in a fork of an interpreter in which it has never run."""

from __future__ import annotations

import sys

# The working folder comes first here, and it may hold any module.
del sys.path[0]

import _thread  # noqa: E402
import atexit  # noqa: E402
import builtins  # noqa: E402
import gc  # noqa: E402
import os  # noqa: E402

# Importing `types` for these, or `typing` for this flag, would cost every start some time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
else:
    CodeType = type(compile("", "", "exec"))
    ModuleType = type(sys)

SOCKET = 3
GIVEN_UP = 255
# Importing these prints nothing, and only `random` draws, so it can be done once for all runs.
PRELOADED = """argparse collections copy csv dataclasses datetime decimal enum fractions functools itertools json math
operator pathlib platform pprint random re secrets statistics string textwrap time typing""".split()
# With these a script could tell that its stack is deeper here, or that it does not lead its process group.
REVEALING = {"RecursionError", "getppid", "kill", "killpg", "raise_signal"}


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def load(script: str) -> CodeType:
    """Compiles the script and imports what it is likely to need. It ends the host if the script cannot be hosted."""
    with open(script, "rb") as source:
        code = compile(source.read(), script, "exec", dont_inherit=True)
    names = names_in(code)
    folder = os.path.dirname(script)
    siblings = {name.partition(".")[0] for name in os.listdir(folder)}
    if names & siblings:
        # One of its own modules may want it, and it is slow to import.
        names.add("random")
    for name in sorted(names.intersection(PRELOADED)):
        __import__(name)
    # The library's module would be taken for the script's own of that name.
    if siblings.intersection(sys.modules) or names & REVEALING:
        sys.exit(GIVEN_UP)
    sys.path.insert(0, folder)
    return code


def take_order(script: str) -> None:
    """Waits for an order, and makes this process look as if it had been started for that run."""
    os.write(SOCKET, b"%d\n" % os.getpid())
    randomness, *arguments = os.fsdecode(os.read(SOCKET, 1 << 13)).rstrip("\n").split("\t")
    os.close(SOCKET)
    if not randomness:
        os._exit(GIVEN_UP)
    if "ANSWERKEY_RANDOMNESS" in os.environ:
        os.environ["ANSWERKEY_RANDOMNESS"] = randomness
    if "random" in sys.modules:
        sys.modules["random"].seed()
    sys.argv = [script, *arguments]


def new_main_module(script: str) -> ModuleType:
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__loader__ = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", script)
    vars(main).update(__annotations__={}, __builtins__=builtins, __file__=script, __cached__=None)
    return main


def needs_teardown() -> bool:
    """Whether the end of the interpreter would do something, such as flush a file that was left open."""
    if _thread._count():
        return True
    return any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())))


def run(script: str, code: CodeType) -> None:
    """Makes one run in this process, and ends the process."""
    take_order(script)
    status: str | int | None = 0
    try:
        exec(code, vars(new_main_module(script)))
    except SystemExit as end:
        status = end.code
    except BaseException:
        # The traceback would show the host's frames.
        os._exit(GIVEN_UP)
    if not isinstance(status, (int, type(None))) or needs_teardown():
        sys.exit(status)
    # To tear the interpreter down takes longer than a small program does, so it is skipped where it changes nothing.
    try:
        atexit._run_exitfuncs()
        if not needs_teardown():
            for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
                if stream:
                    stream.flush()
            os._exit((status or 0) & 255)
    except BaseException:
        pass
    os._exit(GIVEN_UP)


def report_end(child: int) -> None:
    """Nothing of the run stays in a variable, where the next run could read it."""
    _, status, usage = os.wait4(child, 0)
    exit_code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else GIVEN_UP
    os.write(SOCKET, b"%d %d " % (exit_code, usage.ru_maxrss))


def serve(script: str) -> None:
    os.environ.pop("ANSWERKEY_HOSTED", None)
    code = load(script)
    # Frozen objects are not listed by the collector, so `needs_teardown` sees only those that a run has made.
    gc.freeze()
    os.write(SOCKET, b"0 0 ")
    while True:
        child = os.fork()
        if child == 0:
            run(script, code)
        report_end(child)


# The script takes this module's place, and this reference keeps its globals alive.
host = sys.modules["__main__"]
serve(sys.argv[1])
