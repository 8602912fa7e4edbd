"""What the tests of every system share."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["ANSWERKEY_BIN"])
FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
IS_WINDOWS = sys.platform == "win32"
HAS_LINUX_FACILITIES = sys.platform == "linux" and "linux" not in os.environ.get("ANSWERKEY_WITHOUT", "")
PATIENCE = 900


def run(name, *arguments, typed=b"", folder=None, variables=None):
    """Runs one of our commands. Its stdout and stderr are decoded as they are, line ends included."""
    words = [BIN / (name + ".exe" if IS_WINDOWS else name), *arguments]
    environment = {**os.environ, "ANSWERKEY_NO_HINTS": "1", "ANSWERKEY_NO_AUDIT": "1", **(variables or {})}
    ran = subprocess.run(words, input=typed, cwd=folder, env=environment, capture_output=True, timeout=PATIENCE)
    return subprocess.CompletedProcess(words, ran.returncode, ran.stdout.decode(), ran.stderr.decode())


class GradeTest(unittest.TestCase):
    """Each test works in a new folder. Its name, and that of the temporary folder, have a space and an accent."""

    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="Zoë Müller ")))
        self.temporary = self.folder / "café temp"
        self.temporary.mkdir()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def grade(self, *arguments, code=None, typed="", **variables):
        variables |= dict.fromkeys(["TMPDIR", "TMP", "TEMP"], str(self.temporary))
        ran = run("grade", *arguments, typed=typed.encode(), folder=self.folder, variables=variables)
        if code is not None:
            self.assertEqual(ran.returncode, code, ran.stdout + ran.stderr)
        return ran

    def result(self, *arguments, **variables):
        """The one submission that `grade run` reports with these arguments."""
        ran = self.grade("run", "--format", "json", *arguments, **variables)
        self.assertTrue(ran.stdout, ran.stderr)
        return json.loads(ran.stdout)["submissions"][0]

    def one_case(self, name, source, *flags, given="1\n", wanted="ok\n"):
        """The result of a program on an assignment that has one case."""
        self.write("one/only.in", given)
        self.write("one/only.ans", wanted)
        return self.result("one", self.write(name, source), *flags)

    def assert_full_marks(self, result):
        self.assertEqual(result["score"], 100, json.dumps(result)[:3000])
