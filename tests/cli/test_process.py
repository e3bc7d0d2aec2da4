import subprocess
import sys

import pytest

PROGRAM = """
import atexit, sys, threading, time
from levelport.cli.process import quick_exit, tune

tune()
with quick_exit():
    atexit.register(print, "handler", end="")
    threading.Thread(target=lambda: (time.sleep(0.05), print("thread"))).start()
    {ending}
"""


@pytest.mark.parametrize(("ending", "status"), [("sys.exit(0)", 0), ("sys.exit(2)", 2), ("pass", 0), ("1 / 0", 1)])
def test_a_quick_exit_keeps_the_status_and_finishes_what_was_begun(ending, status):
    command = [sys.executable, "-c", PROGRAM.format(ending=ending)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert (done.returncode, done.stdout) == (status, "thread\nhandler")
