"""Describes the tests that pytest or unittest has found, and stands in for a solution where there is none."""

from __future__ import annotations

import ast
import builtins
import importlib.machinery
import inspect
import symtable
import sys
import unittest
from pathlib import Path
from types import ModuleType
from typing import Any


def described(name: str, function: Any, owner: type | None, is_meant_to_pass: bool) -> dict[str, object]:
    code = getattr(inspect.unwrap(function), "__code__", None) if function else None
    return {
        "path": name,
        "class": owner.__name__ if owner else "",
        "line": code.co_firstlineno if code else 0,
        "weight": getattr(function, "__weight__", None),
        "is_meant_to_pass": is_meant_to_pass,
    }


def unittest_name(test: Any) -> str:
    if type(test).__module__ in ("doctest", "unittest.case"):
        return str(test.id())
    return f"{type(test).__name__}::{test._testMethodName}"


def unittest_method(test: Any) -> Any:
    return getattr(test, test._testMethodName, None)


def unittest_tests(suite: Any) -> dict[str, Any]:
    """The tests by their names, in the order in which unittest runs them."""
    if not isinstance(suite, unittest.TestSuite):
        return {unittest_name(suite): suite}
    return {name: test for inner in suite for name, test in unittest_tests(inner).items()}


def is_excluded_by_unittest(*owners: object) -> bool:
    marks = ("__unittest_skip__", "__unittest_expecting_failure__")
    return any(getattr(owner, mark, False) for owner in owners for mark in marks)


def of_unittest(name: str, test: Any) -> dict[str, object]:
    method = unittest_method(test)
    return described(name, method, type(test), not is_excluded_by_unittest(type(test), method))


def pytest_tests(items: list[Any]) -> dict[str, list[Any]]:
    """The items of each test function, one for each set of parameters, in the order in which pytest runs them."""
    tests: dict[str, list[Any]] = {}
    for item in items:
        tests.setdefault(item.nodeid.split("[")[0].split("::", 1)[1], []).append(item)
    return tests


def meant_to_pass(items: list[Any]) -> list[Any]:
    """The items that no mark skips here, or expects to fail."""
    marks: Any = sys.modules["_pytest.skipping"]
    return [
        item
        for item in items
        if not marks.evaluate_skip_marks(item)
        and not marks.evaluate_xfail_marks(item)
        and not is_excluded_by_unittest(item.cls, item.obj)
    ]


def of_pytest(name: str, items: list[Any]) -> dict[str, object]:
    first = items[0]
    known = {"request", *first._fixtureinfo.name2fixturedefs, *getattr(getattr(first, "callspec", None), "params", ())}
    missing = [fixture for fixture in first.fixturenames if fixture not in known]
    return {**described(name, first.obj, first.cls, bool(meant_to_pass(items))), "missing_fixtures": missing}


def undefined_names(suite: str) -> list[BaseException]:
    """An error for each name that the suite uses and nothing defines."""
    source = Path(suite).read_text(encoding="utf-8-sig")
    tree = ast.parse(source)
    if any(alias.name == "*" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for alias in node.names):
        return []
    defined = {*vars(builtins), *vars(sys.modules.get(suite.removesuffix(".py"), builtins)), "__class__"}
    used = set()
    scopes = [symtable.symtable(source, suite, "exec")]
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if symbol.is_global() or scope.get_type() == "module":
                if symbol.is_assigned() or symbol.is_imported():
                    defined.add(symbol.get_name())
                elif symbol.is_referenced():
                    used.add(symbol.get_name())
    return [
        NameError(f"line {node.lineno} uses {node.id}, which is not defined")
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and node.id in used - defined
    ]


class StandIn(ModuleType):
    """Any module, class, function or value of the student's. It refuses to decide which tests there are."""

    __path__: list[str] = []
    __all__: list[str] = []

    def __getattr__(self, name: str) -> StandIn:
        if name.startswith("_") or name in ("pytestmark", "pytest_plugins"):
            raise AttributeError(name)
        return StandIn(name)

    def __call__(self, *arguments: object, **named: object) -> StandIn:
        return self

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (object,)

    def __bool__(self) -> bool:
        raise TypeError(f"which tests there are depends on {self.__name__}")


class StandInFinder:
    def __init__(self, names: set[str]) -> None:
        self.names = names

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        loader: Any = self
        return importlib.machinery.ModuleSpec(name, loader) if name.split(".")[0] in self.names else None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> StandIn:
        return StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def stand_in_for_missing_modules(suite: str) -> None:
    """Makes up each module that the teacher's files import and that is not there."""
    names = set()
    for path in {Path(suite), *Path().glob("**/*.py")}:
        if path.name.startswith("answerkey_"):
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.add(node.module.split(".")[0])
    finder: Any = StandInFinder(names)
    sys.meta_path.append(finder)
