"""What is particular to Windows: how its tools are found, and what a teacher is told."""

import os
import shutil
import sys
import unittest
from pathlib import Path

from support import BIN, IS_WINDOWS, GradeTest

SYSTEM = os.path.join(os.environ.get("SystemRoot", ""), "system32")


@unittest.skipUnless(IS_WINDOWS, "this is not Windows")
class Windows(GradeTest):
    def doctor(self, *folders, **variables):
        """The line of `grade doctor` for each language, with nothing on PATH but `folders`."""
        report = self.grade("doctor", code=0, PATH=os.pathsep.join([*map(str, folders), SYSTEM]), **variables).stdout
        self.assertNotIn("apt install", report)
        return {line.split()[1]: line.strip() for line in report.splitlines() if line.startswith("  ")}

    def store_stub(self):
        """A `python` that fails, as the Microsoft Store's does."""
        folder = self.folder / "WindowsApps"
        folder.mkdir()
        shutil.copy(BIN / "tobin.exe", folder / "python.exe")
        return folder

    def test_tools_are_found_under_other_names_and_off_the_path(self):
        launcher = self.write("launcher/py.cmd", f'@"{sys.executable}" %*\r\n').parent
        found = self.doctor(self.store_stub(), launcher, Path(shutil.which("gcc")).parent)
        for name in ["python", "java", "c", "cpp", "detach"]:
            self.assertTrue(found[name].startswith("ok"), found[name])
        self.assertTrue(found["files"].startswith("no"))

    def test_a_missing_tool_comes_with_advice_for_windows(self):
        nowhere = dict.fromkeys(["LOCALAPPDATA", "USERPROFILE", "PYENV_ROOT"], str(self.folder))
        found = self.doctor(self.store_stub(), **nowhere)
        self.assertIn("Python is not installed: no python on PATH; install Python 3 (winget", found["python"])

    def test_a_class_is_refused_with_the_commands_for_wsl(self):
        self.write("my class/a.py", "print('ok')")
        refusal = self.grade("class", "sweep", r".\my class", code=2).stderr
        for part in ["wsl --install", "cd '/mnt/", "grade class sweep './my class'"]:
            self.assertIn(part, refusal)

    def test_a_command_that_needs_a_unix_shell_is_not_the_students_fault(self):
        self.write("a/cases/only.in", "")
        self.write("a/cases/only.ans", "ok\n")
        program = self.write("main.py", "print('ok')")
        self.write("a/assignment.toml", "version = 1\nrun = 'python3 main.py'\n")
        self.assert_full_marks(self.result("a", program))
        self.write("a/assignment.toml", "version = 1\nrun = 'python3 main.py | head -1'\n")
        result = self.result("a", program)
        self.assertEqual((result["status"], result["score"]), ("grader-error", None))
