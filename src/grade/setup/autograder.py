"""Written by grade setup. Classroom 50 runs this in the student's checkout."""

import json
import subprocess
import sys
from pathlib import Path

KIT = Path(__file__).resolve().parent / "answerkey"
RESULT = Path("result.json")
NOTES = Path("release-body.md")


def main() -> int:
    # Whatever the student committed under these names must not be taken for ours.
    for path in (RESULT, NOTES):
        path.unlink(missing_ok=True)
    subprocess.run(["sh", KIT / "install.sh", "."], check=True)
    reports = ["classroom50", str(RESULT), "markdown", str(NOTES)]
    status = subprocess.run(["sh", KIT / "run.sh", ".", *reports], check=False).returncode
    # A failing student is exit 0. With no mark there are no points at all, and that is the error status.
    has_mark = status in (0, 1) and RESULT.is_file() and json.loads(RESULT.read_text("utf-8"))["max-score"] > 0
    return 0 if has_mark else 1


if __name__ == "__main__":
    sys.exit(main())
