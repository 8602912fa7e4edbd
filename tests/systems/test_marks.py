"""The fixtures get the marks that they get on Linux, in the three languages that every system is tested with."""

import sys
import unittest

from support import FIXTURES, HAS_LINUX_FACILITIES, GradeTest

ENDINGS = {".py", ".java", ".c", ".cpp"}
SILENCE = "typed after a silence"
SEED_FROM_TRUE_CLOCK = "struct timeval now; gettimeofday(&now, 0); srand((unsigned)now.tv_sec)"


class Marks(GradeTest):
    def by_the_rules(self, assignment, program):
        return self.result(assignment, program, "--judge", "rules", "--cases", "0")

    def test_each_submission_gets_the_verdict_that_its_folder_names(self):
        programs = [path for path in sorted(FIXTURES.glob("submissions/*/*/*")) if path.suffix in ENDINGS]
        self.assertGreater(len(programs), 20)
        for path in programs:
            assignment, verdict = path.parts[-3], path.parts[-2].replace("_", "-")
            with self.subTest(path.name, assignment=assignment):
                limits = ["--time-limit", "0.5"] if verdict in ("time-limit", "skipped") else []
                result = self.result(assignment, path, "--cases", "1", *limits)
                if verdict == "accepted":
                    self.assert_full_marks(result)
                else:
                    self.assertIn(verdict, [case["verdict"] for case in result["cases"]], result)

    def test_games_with_their_own_prompts_are_played_without_a_silence(self):
        for name in ["craps/chatty.py", "mastermind/prompts.py", "tobin/Working.java", "tobin-hex/again.py"]:
            with self.subTest(name):
                result = self.by_the_rules(name.split("/")[0], FIXTURES / "freeform" / name)
                self.assert_full_marks(result)
                self.assertNotIn(SILENCE, str(result["notes"]))

    def test_pauses_are_skipped(self):
        # Each pauses for far longer than the limit on sleep. Apple's C++ library pauses out of the hook's reach.
        for name in ["chat.py", "Chat.java", "chat.c", *(["chat.cpp"] if sys.platform != "darwin" else [])]:
            with self.subTest(name):
                self.assert_full_marks(self.by_the_rules("tobin", FIXTURES / "dialogues/languages" / name))

    def test_a_game_that_is_seeded_from_the_clock_is_right(self):
        source = (FIXTURES / "freeform/life/no_start.c").read_text(encoding="utf-8")
        self.assert_full_marks(self.by_the_rules("life", self.write("life.c", source)))
        # The hook cannot set this clock, so the games differ only from second to second.
        true_clock = "#include <sys/time.h>\n" + source.replace("srand((unsigned)time(0))", SEED_FROM_TRUE_CLOCK)
        self.assert_full_marks(self.by_the_rules("life", self.write("life.c", true_clock)))
        never_seeded = self.by_the_rules("life", self.write("life.c", source.replace("time(0)", "1")))
        self.assertEqual(never_seeded["diagnosis"]["mistake"], "same-every-run")

    @unittest.skipIf(HAS_LINUX_FACILITIES, "Linux shows when a program waits")
    def test_a_failure_after_a_reply_that_came_too_early_is_no_mark(self):
        # It reads past its hook, so the grader must go by silence.
        wrong = "import threading\nprint('N?', flush=True)\nPAUSE\nn = int(open(0).readline())\nprint(2 * n + 1)"
        for pause, status in [("", "graded"), ("threading.Event().wait(0.5)", "needs-review")]:
            self.write("one/solution.py", "print(2 * int(input('N? ')))")
            self.write("one/assignment.toml", "version = 1\nreference = 'solution.py'\njudge = 'values'\n")
            self.write("one/cases/a.in", "21\n")
            result = self.result("one", self.write("p.py", wrong.replace("PAUSE", pause)))
            self.assertEqual(result["status"], status, result)

    def test_a_wrong_game_is_caught_and_its_run_can_be_repeated(self):
        right = (FIXTURES / "freeform/craps/chatty.py").read_text(encoding="utf-8")
        program = self.write("craps.py", right.replace("(2, 7, 11, 12)", "(2, 3, 7, 11, 12)"))
        result = self.by_the_rules("craps", program)
        self.assertLess(result["score"], 100)
        diagnosis = result["diagnosis"]
        randomness = diagnosis["command"].split("--randomness ")[1].split()[0]
        typed = "".join(piece.split("›")[0] + "\n" for piece in diagnosis["actual"].split("‹")[1:])
        replayed = self.grade("replay", "--randomness", randomness, program, typed=typed).stdout
        self.assertEqual(replayed[: len(diagnosis["actual"])], diagnosis["actual"])
