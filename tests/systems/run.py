"""Tests that need no Unix shell, and so run on every system: run.py BIN [ARGUMENTS OF UNITTEST]

BIN is the folder that holds the built commands.
"""

import os
import sys
import unittest
from pathlib import Path

os.environ["ANSWERKEY_BIN"] = str(Path(sys.argv[1]).resolve())
unittest.main(module=None, argv=[sys.argv[0], "discover", "-s", str(Path(__file__).resolve().parent), *sys.argv[2:]])
