"""How a program is run and limited. Every program here is bounded in itself, and ends harmlessly if its limit fails."""

import os
import sys
import time
import unittest

from support import HAS_LINUX_FACILITIES, IS_WINDOWS, GradeTest

START_CHILD = "import subprocess, sys\ndef child(code): return subprocess.Popen([sys.executable, '-S', '-c', code])\n"
# Each pauses between two halves of a prompt, for far longer than any silence.
SLOW_PROMPTS = {
    "slow.py": "import threading\nprint('First', end='', flush=True)\nthreading.Event().wait(1)\nprint(input(' é? ') * 2)",
    "Slow.java": """class Slow {
        static java.util.Scanner in = new java.util.Scanner(System.in);
        public static void main(String[] a) throws Exception {
            System.out.print("First"); Thread.currentThread().join(1000); System.out.print(" é? ");
            String word = in.nextLine(); System.out.println(word + word);
        }
    }""",
}
if IS_WINDOWS:
    SLOW_PROMPTS["slow.cpp"] = """#include <iostream>
        #include <string>
        #include <windows.h>
        int main() {
            std::cout << "First" << std::flush; WaitForSingleObject(GetCurrentProcess(), 1000); std::cout << " é? ";
            std::string word; std::cin >> word; std::cout << word << word << "\\n";
        }"""


class Conversations(GradeTest):
    def replay(self, name, source, typed):
        return self.grade("replay", self.write(name, source), typed=typed, code=0).stdout

    def test_a_slow_program_is_answered_only_when_it_reads(self):
        for name, source in SLOW_PROMPTS.items():
            with self.subTest(name):
                self.assertEqual(self.replay(name, source, "ü\n"), "First é? ‹ü›\nüü\n")

    def test_a_program_may_read_again_after_the_end_of_its_input(self):
        source = "import sys\nprint(len(sys.stdin.read()))\nprint(input('More? '))"
        self.assertEqual(self.replay("p.py", source, "ab\n^D\nc\n"), "‹ab›\n‹^D›\n3\nMore? ‹c›\nc\n")

    def test_pauses_are_skipped_and_prompts_may_be_on_stderr(self):
        source = "import sys, time\nstart = time.time()\ntime.sleep(100)\nprint('N?', file=sys.stderr)\n"
        self.assertEqual(self.replay("p.py", source + "print(input(), time.time() - start > 99)", "7\n"), "N?\n‹7›\n7 True\n")

    def test_a_program_that_reads_past_its_hook_is_still_answered(self):
        source = "print('N? ', end='', flush=True)\nprint(open(0).readline().strip() * 2)"
        self.assertEqual(self.replay("p.py", source, "7\n"), "N? ‹7›\n77\n")

    def test_the_habits_of_windows_change_no_mark(self):
        in_c = """#include <conio.h>
            #include <stdio.h>
            #include <stdlib.h>
            int main(void) {
                int a, b; system("cls"); printf("A? "); scanf("%d", &a); fflush(stdin); system("PAUSE");
                printf("B? "); scanf("%d", &b); printf("%d\\n", a + b); getch(); return 0;
            }"""
        in_python = "import os\nos.system('cls')\na = int(input('A? '))\nos.system('pause')\nprint(a + int(input('B? ')))"
        for name, source in [("p.c", in_c), ("p.py", in_python)]:
            with self.subTest(name):
                self.assert_full_marks(self.one_case(name, source, given="2\n3\n", wanted="A? B? 5\n"))
                self.assertEqual(self.replay(name, source, "2\n3\n"), "A? ‹2›\nB? ‹3›\n5\n")


class Limits(GradeTest):
    def test_each_limit_stops_a_program_and_says_which(self):
        spin = "import time\nwhile time.process_time() < 4: pass"
        programs = [
            (spin, ["--time-limit", "1"], "CPU"),
            (f"{START_CHILD}child({spin!r}).wait()", ["--time-limit", "1"], "CPU"),
            ("import time\ntime.sleep(20)", ["--time-limit", "1"], "slept"),
            ("import time\nx = b'x' * (200 << 20)\ntime.sleep(1)", ["--memory-limit", "128"], "128 MiB"),
            ("print('x' * 9_000_000)", [], "printed"),
            ("open('f', 'w').write('x' * (30 << 20))", [], "files"),
            (
                f"{START_CHILD}[one.wait() for one in [child('import time; time.sleep(30)') for _ in range(70)]]",
                ["--time-limit", "60", "--memory-limit", "4000"],
                "64 processes",
            ),
        ]
        for source, flags, cause in programs:
            with self.subTest(source):
                self.assertIn(cause, self.one_case("p.py", source + "\nprint('ok')", *flags)["cases"][0]["message"])

    def test_nothing_is_left_running_or_lying_about(self):
        sign = self.folder / "sign of life"
        late_writer = f"import time; time.sleep(2); open({str(sign)!r}, 'w')"
        # With the files open to it, a child that lived on would leave its sign.
        without = os.environ.get("ANSWERKEY_WITHOUT", "") + ",files"
        self.write("one/only.in", "")
        self.write("one/only.ans", "ok\n")
        for ending, is_left in [(".wait()", True), ("", False)]:
            program = self.write("p.py", f"{START_CHILD}child({late_writer!r}){ending}\nprint('ok')")
            self.assert_full_marks(self.result("one", program, ANSWERKEY_WITHOUT=without))
            time.sleep(0 if is_left else 3)
            self.assertEqual(sign.exists(), is_left)
            sign.unlink(missing_ok=True)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_a_crash_is_named(self):
        source = "int main(void) { int *volatile nowhere = 0; return *nowhere; }"
        self.assertIn("segmentation fault", self.one_case("p.c", source)["cases"][0]["message"])


@unittest.skipUnless(HAS_LINUX_FACILITIES or sys.platform == "darwin", "there is no sandbox")
class Sandbox(GradeTest):
    def test_a_class_is_graded_and_cannot_read_the_answers(self):
        self.write("one/only.in", "")
        answer = self.write("one/only.ans", "ok\n")
        self.write("class/honest.py", "print('ok')")
        self.write("class/cheat.py", f"print(open({str(answer)!r}).read(), end='')")
        self.assertIn("1 with full marks", self.grade("class", "one", "class", code=0).stdout)
        unconfined = self.grade("class", "one", "class", "--unconfined", code=0, ANSWERKEY_WITHOUT="files")
        self.assertIn("2 with full marks", unconfined.stdout)

    def test_the_probe_proves_each_protection(self):
        lines = self.grade("doctor", code=0).stdout.split("Protections")[1].splitlines()
        lacking = [line.split()[1] for line in lines if line.startswith("  no")]
        self.assertEqual(lacking, ["detach"] if sys.platform == "darwin" else [])
