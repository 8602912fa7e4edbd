"""Supplies the parts of gradescope_utils that a suite imports, so that nobody has to install it."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

Decorator = Callable[[Any], Any]


def weight(points: float) -> Decorator:
    def set_weight(test: Any) -> Any:
        test.__weight__ = points
        return test

    return set_weight


def partial_credit(points: float) -> Decorator:
    """The test is given `set_score`, with which it says how many of the points are earned."""

    def decorate(test: Any) -> Any:
        @functools.wraps(test)
        def scored_test(*arguments: object, **named: object) -> object:
            return test(*arguments, set_score=functools.partial(setattr, scored_test, "__score__"), **named)

        return weight(points)(scored_test)

    return decorate


def leaderboard(*_: object, **__: object) -> Decorator:
    """There is no leaderboard here, so the value that the test sets is dropped."""

    def decorate(test: Any) -> Any:
        @functools.wraps(test)
        def ranked_test(*arguments: object, **named: object) -> object:
            return test(*arguments, set_leaderboard_value=lambda value: None, **named)

        return ranked_test

    return decorate


def without_effect(*_: object, **__: object) -> Decorator:
    return lambda test: test


def check_submitted_files(paths: list[str], base: str = os.curdir) -> list[str]:
    """Those of `paths` that were not handed in."""
    return [path for path in paths if not os.path.isfile(os.path.join(base, path))]


def add_module(name: str, **members: object) -> None:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members)
    parent, _, own_name = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], own_name, module)


def install() -> None:
    add_module("gradescope_utils")
    add_module("gradescope_utils.autograder_utils")
    add_module("gradescope_utils.autograder_utils.files", check_submitted_files=check_submitted_files)
    # The runner is named only by a suite that also starts itself as a script, which it never does here.
    add_module("gradescope_utils.autograder_utils.json_test_runner", JSONTestRunner=None)
    add_module(
        "gradescope_utils.autograder_utils.decorators",
        weight=weight,
        partial_credit=partial_credit,
        leaderboard=leaderboard,
        # These only arrange Gradescope's page. The grader has read from the source whether any test is hidden.
        **dict.fromkeys(["number", "tags", "visibility", "hide_errors"], without_effect),
    )
