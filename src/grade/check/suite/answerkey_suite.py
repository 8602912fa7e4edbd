"""Has pytest or unittest list the tests of a file, or run those that are asked for, and reports on each."""

from __future__ import annotations

import os
import sys

from answerkey_loader import ORDERS, describe, load, report, statements

# No file of the student's may stand in for the library's while this is loaded.
del sys.path[0]

import ast  # noqa: E402
import importlib  # noqa: E402
import json  # noqa: E402
import unittest  # noqa: E402
from collections.abc import Iterator  # noqa: E402
from dataclasses import dataclass, field  # noqa: E402
from pathlib import Path  # noqa: E402
from typing import Any  # noqa: E402

sys.path.append(os.path.dirname(__file__))
import answerkey_gradescope as gradescope  # noqa: E402
import answerkey_listing as listing  # noqa: E402

sys.path.pop()

FOLDER = os.getcwd()
RUNNER, SUITE = ORDERS[0].split("\x1f")[1:3]
WANTED = [order.split("\x1f")[0] for order in ORDERS]
LIST_WITH_SOLUTION, LIST_WITHOUT_SOLUTION = "*", "?"
IS_LISTING = WANTED[0] in (LIST_WITH_SOLUTION, LIST_WITHOUT_SOLUTION)


class Missing(BaseException):
    """A name that the suite imports is not there. No test that expects an exception catches this one."""


@dataclass
class Outcome:
    """How one test has gone, with all its parameters."""

    passed: int = 0
    skipped: int = 0
    faults: list[BaseException] = field(default_factory=list)

    def skip(self, cause: BaseException | None) -> None:
        """A skip that the student's code raises is a fault."""
        if cause and "\x1f" in describe(cause) and not describe(cause).endswith(SUITE):
            self.faults.append(cause)
        else:
            self.skipped += 1


class Steps:
    """Reports the wanted tests in order. The next begins as one ends, so that its fixtures count as its own."""

    def __init__(self) -> None:
        self.names = list(WANTED)
        self.outcome = Outcome()
        report("begin", self.names[0])

    def finish(self, function: object = None) -> None:
        outcome = self.outcome
        if getattr(function, "__score__", None) is not None:
            report("score", str(getattr(function, "__score__", None)))
        if outcome.faults:
            report("raised", describe(outcome.faults[0]))
        elif outcome.skipped:
            report("skipped")
        elif outcome.passed:
            report("passed")
        report("end")
        self.names.pop(0)
        self.outcome = Outcome()
        if self.names:
            report("begin", self.names[0])
            report("loaded")

    def fail_until(self, name: str | None, faults: list[BaseException]) -> None:
        """Ends the tests before `name`, which never started."""
        while self.names and self.names[0] != name:
            for fault in faults:
                self.outcome.skip(fault) if isinstance(fault, unittest.SkipTest) else self.outcome.faults.append(fault)
            self.finish()


def absent(name: str) -> Any:
    def complain(*arguments: object, **named: object) -> None:
        raise Missing(f"there is no {name}")

    return complain


def imports_outside_functions(node: ast.AST) -> Iterator[ast.Import | ast.ImportFrom]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.Import, ast.ImportFrom)):
            yield child
        elif not isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield from imports_outside_functions(child)


def load_submission() -> None:
    """Loads what the suite imports at its start, so that one missing name costs only its own tests."""
    teachers_files = {path: path.read_bytes() if path.exists() else None for path in (Path(SUITE), Path("conftest.py"))}
    for node in imports_outside_functions(ast.parse(Path(SUITE).read_bytes())):
        names = [alias.name for alias in node.names]
        for module in [node.module or ""] if isinstance(node, ast.ImportFrom) else names:
            path = os.path.join(FOLDER, f"{module}.py")
            if os.path.isfile(path):
                loaded = sys.modules.get(module) or load(module, path, statements(path))
                loaded.__spec__ = importlib.machinery.PathFinder.find_spec(module, [FOLDER])
                for name in names if isinstance(node, ast.ImportFrom) else []:
                    vars(loaded).setdefault(name, absent(name))
    os.chdir(FOLDER)
    for file, contents in teachers_files.items():
        file.unlink(missing_ok=True)
        if contents is not None:
            file.write_bytes(contents)


class Plugin:
    """Takes over pytest's loop. A test with parameters is one step."""

    def __init__(self, steps: Steps) -> None:
        self.steps = steps
        self.faults_on_loading: list[BaseException] = []

    def pytest_runtestloop(self, session: Any) -> bool:
        self.faults_on_loading, self.steps.outcome = self.steps.outcome.faults, Outcome()
        tests = listing.pytest_tests(session.items)
        if IS_LISTING:
            list_tests(self.steps, [listing.of_pytest(name, items) for name, items in tests.items()], self.faults_on_loading)
            return True
        groups = [listing.meant_to_pass(tests.get(name, [])) or tests.get(name, []) for name in WANTED]
        following = iter([*[item for items in groups for item in items][1:], None])
        for items in groups:
            self.steps.outcome.faults += self.faults_on_loading
            for item in items:
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=next(following))
            self.steps.finish(getattr(items[0], "obj", None) if items else None)
        return True

    def pytest_runtest_makereport(self, call: Any) -> Iterator[None]:
        """Wraps pytest's own hooks, which replace unittest's skip with one that no longer shows who raised it."""
        raised = call.excinfo
        yield
        raised = raised or call.excinfo
        if raised and raised.typename in ("Skipped", "SkipTest"):
            earlier = raised.value.__context__
            self.steps.outcome.skip(earlier if isinstance(earlier, unittest.SkipTest) else raised.value)

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.steps.outcome.passed += report.when == "call" and report.passed

    def pytest_exception_interact(self, call: Any) -> None:
        self.steps.outcome.faults.append(call.excinfo.value)


class Result(unittest.TestResult):
    def __init__(self, steps: Steps) -> None:
        super().__init__()
        self.steps = steps
        # What setUpClass or setUpModule has raised. It is the fault of the tests that then never start.
        self.fixture_faults: list[BaseException] = []

    def startTest(self, test: Any) -> None:
        self.steps.fail_until(listing.unittest_name(test), self.fixture_faults)
        self.fixture_faults = []

    def stopTest(self, test: Any) -> None:
        self.steps.finish(listing.unittest_method(test))

    def addSuccess(self, test: Any) -> None:
        self.steps.outcome.passed += 1

    def addError(self, test: Any, err: Any) -> None:
        if isinstance(test, unittest.TestCase):
            self.steps.outcome.faults.append(err[1])
        elif str(test).startswith("setUp"):
            self.fixture_faults.append(err[1])

    addFailure = addError

    def addSkip(self, test: Any, reason: str) -> None:
        if isinstance(test, unittest.TestCase):
            self.steps.outcome.skip(sys.exc_info()[1])
        else:
            self.fixture_faults.append(sys.exc_info()[1] or unittest.SkipTest(reason))

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        self.steps.outcome.faults.extend(err[1:2] if err else [])


def list_tests(steps: Steps, tests: list[dict[str, object]], faults: list[BaseException]) -> None:
    faults = faults or listing.undefined_names(SUITE)
    report("tests", json.dumps(tests))
    steps.outcome.faults += faults
    steps.finish()


def run_unittest(steps: Steps) -> None:
    try:
        module = importlib.import_module(SUITE.removesuffix(".py"))
        tests = listing.unittest_tests(unittest.defaultTestLoader.loadTestsFromModule(module))
    except BaseException as error:
        steps.fail_until(None, [error])
        return
    if IS_LISTING:
        list_tests(steps, [listing.of_unittest(name, test) for name, test in tests.items()], [])
        return
    result = Result(steps)
    unittest.TestSuite(tests[name] for name in WANTED if name in tests).run(result)
    steps.fail_until(None, result.fixture_faults)


def main() -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    pytest: Any = importlib.import_module("pytest") if RUNNER == "pytest" else None
    report("ready")
    steps = Steps()
    sys.path.insert(0, FOLDER)
    gradescope.install()
    if WANTED[0] == LIST_WITHOUT_SOLUTION:
        listing.stand_in_for_missing_modules(SUITE)
    load_submission()
    report("loaded")
    if pytest:
        flags = ["-c", os.devnull, "-p", "no:cacheprovider", "-p", "no:faulthandler", "--capture=sys", "--tb=no"]
        flags += ["--rootdir", FOLDER, "--confcutdir", FOLDER, "-qq", "--continue-on-collection-errors"]
        pytest.hookimpl(hookwrapper=True)(Plugin.pytest_runtest_makereport)
        pytest.main([os.path.join(FOLDER, SUITE), *flags], plugins=[Plugin(steps)])
    else:
        run_unittest(steps)


main()
os._exit(0)
