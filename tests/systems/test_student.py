"""A student's whole path: a teacher exports a lab, and the student checks their work with it and reads the report."""

from support import GradeTest

TIP = 'bill = float(input("Bill: "))\nprint(f"The tip is {bill * 0.15:.2f} €")\n'
SQUARE_IN_JAVA = """public class Square {
    public static void main(String[] args) {
        System.out.print("Côté? ");
        int side = new java.util.Scanner(System.in).nextInt();
        System.out.println("The area is " + side * side);
    }
}
"""


class Student(GradeTest):
    def export_lab(self):
        solutions = {"tip": TIP, "square": 'side = int(input("Side: "))\nprint("The area is", side * side)\n'}
        for name, source in solutions.items():
            self.write(f"{name}.py", source)
            for typed in ["20", "7", "101"]:
                self.grade("init", f"lab 1/{name}", "--from", f"{name}.py", typed=typed + "\n", code=0)
        self.write("lab 1/larger/assignment.toml", 'version = 1\nreference = "larger.py"\n')
        self.write("lab 1/larger/larger.py", "def larger(a, b):\n    return max(a, b)\n")
        self.write("lab 1/larger/cases/all.calls", "larger(1, 2)\nlarger('é', 'a')\n")
        self.grade("verify", "lab 1", code=0)
        self.grade("cases", "lab 1", "--out", "lab 1.zip", code=0)

    def test_a_lab_is_checked_mended_and_checked_again(self):
        self.export_lab()
        self.write("my wörk/Square.java", SQUARE_IN_JAVA.replace("\n", "\r\n"))
        self.write("my wörk/week 1/larger.py", "def larger(a, b):\r\n    return a if a > b else b\r\n")
        self.write("my wörk/tip.py", TIP.replace("0.15", "1.5"))
        report = self.grade("run", "lab 1.zip", "my wörk", "--out", "my marks", code=1).stdout
        for part in ["66.67 / 100", "Bill: ‹20›", "The tip is 30.00 €", "should be 3.00"]:
            self.assertIn(part, report)
        self.assertNotIn("\r", report)
        [page] = self.folder.glob("my marks/students/*.html")
        self.assertIn("should be 3.00", page.read_text(encoding="utf-8"))

        self.write("my wörk/tip.py", TIP)
        self.assertIn("100 / 100", self.grade("run", "lab 1.zip", "my wörk", code=0).stdout)

    def test_a_crash_names_its_line_and_no_temporary_folder(self):
        result = self.one_case("p.py", "n = 1\nprint(n / 0)\n")
        self.assertIn("line 2 of p.py", result["diagnosis"]["message"])
        self.assertNotIn("answerkey-", str(result))

    def test_every_template_that_needs_no_shell_or_test_framework_verifies(self):
        for template in ["program", "function", "class", "files", "game", "source"]:
            with self.subTest(template):
                self.grade("init", template, "--template", template, code=0)
                self.grade("verify", template, code=0)
