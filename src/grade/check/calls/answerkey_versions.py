"""Makes the calls in many versions of a student's file, each in a fork of this process.

The first order holds the versions, in hexadecimal. A step that reports "version" follows the steps of each.
"""

import os
import signal

from answerkey_calls import make_calls
from answerkey_loader import ENTRY, ORDERS, report, statements

# The CPU time in which a version must make all the calls. Its process is then ended, whatever it catches.
SECONDS = 0.02

report("ready")
versions, *calls = ORDERS
for version in versions.split():
    child = os.fork()
    if child == 0:
        try:
            code = statements(ENTRY, bytes.fromhex(version).decode())
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            make_calls(code, calls)
        finally:
            os._exit(0)
    _, status = os.waitpid(child, 0)
    report("begin")
    report("version", "too slow" if os.WIFSIGNALED(status) else "")
os._exit(0)
