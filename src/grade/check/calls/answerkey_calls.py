"""Makes each call in a fresh copy of the student's file, and reports what it returns."""

from __future__ import annotations

import os
import sys

from answerkey_loader import ENTRY, ORDERS, describe, load, report, statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any


def plain_equal(value: Any) -> Any:
    """The built-in value that Python finds equal to one from its library, such as a Decimal or a dict's keys."""
    kind = f"{type(value).__module__}.{type(value).__name__}"
    if kind == "decimal.Decimal" and value.is_finite():
        return int(value) if value == int(value) else float(value)
    if kind == "fractions.Fraction" and value.denominator == 1:
        return int(value)
    if kind == "fractions.Fraction" and value == float(value):
        return float(value)
    if kind == "builtins.complex" and value.imag == 0:
        return value.real
    if kind in ("builtins.dict_keys", "builtins.odict_keys", "builtins.dict_items", "builtins.odict_items"):
        return set(value) if all(item.__hash__ for pair in value if isinstance(pair, tuple) for item in pair) else value
    if kind in ("builtins.mappingproxy", "collections.ChainMap", "collections.UserDict"):
        return dict(value)
    if kind in ("collections.UserList", "collections.UserString"):
        return value.data
    return value


def written(value: Any) -> str:
    """The value as a literal, whatever its class would print."""
    if value is None or isinstance(value, bool):
        return repr(value)
    for plain in (int, float):
        if isinstance(value, plain):
            return repr(plain(value))
    if isinstance(value, str):
        return ascii(str.__str__(value))
    value = plain_equal(value)
    if isinstance(value, (int, float, str)):
        return written(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{written(key)}: {written(item)}" for key, item in value.items()) + "}"
    for kind, start, end in ((list, "[", "]"), (tuple, "(", ")"), (set, "set([", "])"), (frozenset, "set([", "])")):
        if isinstance(value, kind):
            items: Any = value
            return start + "".join(f"{written(item)}, " for item in items) + end
    own: Any = type(value)
    if own.__module__ == "numpy":
        return written(value.tolist())
    text = "" if " at 0x" in str(value) else str(value)
    return f"object({own.__name__!a}, {text!a})"


def call(names: dict[str, Any], setup: str, callee: str, rest: str) -> None:
    exec(setup, names)
    if not callee:
        report("value", written(eval(rest, names)))
        return
    function = eval(callee, names)
    arguments, named = eval(f"(lambda *a, **k: (a, k))({rest})", names)
    before = written([*arguments, *named.values()])
    report("value", written(function(*arguments, **named)))
    after = written([*arguments, *named.values()])
    if after != before:
        report("changed", after)


def make_calls(code: list[CodeType], orders: list[str]) -> None:
    getattr(sys, "set_int_max_str_digits", int)(0)
    folder, harness_modules = os.path.dirname(ENTRY), set(sys.modules)
    for order in orders:
        report("begin")
        for name in sys.modules.keys() - harness_modules:
            if str(getattr(sys.modules[name], "__file__", "")).startswith(folder):
                del sys.modules[name]
        names = vars(load("submission", ENTRY, code))
        report("loaded")
        try:
            call(names, *order.split("\x1f")[1:])
        except BaseException as error:
            report("raised", describe(error))
        report("end")


if __name__ == "__main__":
    report("ready")
    make_calls(statements(ENTRY), ORDERS)
    os._exit(0)
