"""The filters print the same bytes on every system."""

import unittest

from support import FIXTURES, run

FILTERS = ["ant", "craps", "life", "mastermind", "mkfield", "pennypitch", "sweep", "tobin"]


def text_of(path):
    return path.read_bytes().decode()


class Filters(unittest.TestCase):
    maxDiff = None

    def test_examples_from_a_separate_implementation(self):
        commands = sorted(FIXTURES.glob("examples/*.cmd"))
        self.assertEqual(len(commands), 17)
        for path in commands:
            with self.subTest(path.name):
                ran = run(*text_of(path).split(), typed=path.with_suffix(".in").read_bytes())
                self.assertEqual(ran.stdout, text_of(path.with_suffix(".ans")))

    def test_snapshots(self):
        for name in FILTERS:
            inputs = sorted((FIXTURES / name).glob("*.in"))
            self.assertTrue(inputs, name)
            for path in inputs:
                with self.subTest(f"{name}/{path.name}"):
                    _, _, snapshot = text_of(path.with_suffix(".snap")).split("---\n", 2)
                    command = snapshot.splitlines()[0]
                    ran = run(*command.split()[1:], typed=path.read_bytes())
                    self.assertEqual(f"{command}\n{ran.stdout}{ran.stderr}exit {ran.returncode}\n", snapshot)
