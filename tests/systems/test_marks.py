"""The fixtures get the marks that they get on Linux, in the three languages that every system is tested with."""

from support import FIXTURES, GradeTest

ENDINGS = {".py", ".java", ".c", ".cpp"}
SILENCE = "typed after a silence"


class Marks(GradeTest):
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
                result = self.result(name.split("/")[0], FIXTURES / "freeform" / name, "--judge", "rules", "--cases", "0")
                self.assert_full_marks(result)
                self.assertNotIn(SILENCE, str(result["notes"]))

    def test_a_game_that_is_seeded_from_the_clock_is_right(self):
        self.assert_full_marks(self.result("mkfield", FIXTURES / "freeform/mkfield/clock_seeded.c", "--judge", "rules", "--cases", "0"))

    def test_a_wrong_game_is_caught_and_its_run_can_be_repeated(self):
        right = (FIXTURES / "freeform/craps/chatty.py").read_text(encoding="utf-8")
        program = self.write("craps.py", right.replace("(2, 7, 11, 12)", "(2, 3, 7, 11, 12)"))
        result = self.result("craps", program, "--judge", "rules", "--cases", "0")
        self.assertLess(result["score"], 100)
        diagnosis = result["diagnosis"]
        randomness = diagnosis["command"].split("--randomness ")[1].split()[0]
        typed = "".join(piece.split("›")[0] + "\n" for piece in diagnosis["actual"].split("‹")[1:])
        replayed = self.grade("replay", "--randomness", randomness, program, typed=typed).stdout
        self.assertEqual(replayed[: len(diagnosis["actual"])], diagnosis["actual"])
