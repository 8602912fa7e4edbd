"""Loads a student's file so that what it prints, asks or raises on the way does not count."""

from __future__ import annotations

import _ast
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType, ModuleType
    from typing import Any

# The flag of `from __future__ import annotations`, which each statement must be compiled with.
ANNOTATIONS = 0x1000000
# A loop that asks again whatever goes wrong is left after this many questions.
MOST_QUESTIONS = 20

SECRET, *ORDERS = sys.stdin.read().rstrip("\n").split("\n")
OUT = os.fdopen(os.dup(1), "wb")
ENTRY = os.path.abspath(sys.argv.pop(1))
STUDENTS_FOLDERS = (os.path.dirname(ENTRY), os.getcwd())


class NobodyThere(BaseException):
    """Raised by input() while a file is loaded."""


def report(kind: str, text: str = "") -> None:
    for stream in (sys.stdout, sys.__stdout__):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()
    line = f"\n{SECRET} {kind} " + text.replace("\n", " ").replace("\r", " ") + "\n"
    OUT.write(line.encode(errors="replace"))
    OUT.flush()


def statements(path: str, source: str | None = None) -> list[CodeType]:
    """The statements of the file at `path`, or of a `source` that stands in for it."""
    with open(path, "rb") as file:
        tree: Any = compile(source or file.read(), path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    whole, compiled, flags = tree.body, [], 0
    for statement in whole:
        tree.body = [statement]
        compiled.append(compile(tree, path, "exec", flags, dont_inherit=True))
        flags |= compiled[-1].co_flags & ANNOTATIONS
    return compiled


def leave_loop(frame: FrameType, event: str, argument: object) -> Any:
    if event == "line":
        raise NobodyThere
    return leave_loop


def describe(error: BaseException) -> str:
    """The error, and the last line of the student's own through which it passed."""
    trace, place = error.__traceback__, ""
    while trace:
        path = trace.tb_frame.f_code.co_filename
        if path.startswith(STUDENTS_FOLDERS) and "answerkey_" not in os.path.basename(path):
            place = f"\x1fline {trace.tb_lineno} of {os.path.basename(path)}"
        trace = trace.tb_next
    return f"{type(error).__name__}: {error}"[:400] + place


def load(name: str, path: str, code: list[CodeType]) -> ModuleType:
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = path
    usual, questions = builtins.input, 0

    def refuse(prompt: object = "") -> str:
        nonlocal questions
        if builtins.input is usual:
            return usual(prompt)
        questions += 1
        frame: FrameType | None = sys._getframe(1)
        while questions > MOST_QUESTIONS and frame and frame.f_globals is vars(module):
            sys.settrace(lambda *_: None)
            frame.f_trace, frame = leave_loop, frame.f_back
        raise NobodyThere

    builtins.input = refuse
    for statement in code:
        try:
            exec(statement, vars(module))
        except ImportError as error:
            report("import", describe(error))
        except BaseException:
            pass
        sys.settrace(None)
    builtins.input = usual
    return module
