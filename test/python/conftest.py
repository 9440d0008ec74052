import os
import subprocess
import sys
import textwrap

import pytest
from pgsketch import Sketch


@pytest.fixture(params=Sketch.__args__, ids=lambda each: each.__name__)
def kind(request):
    """Each class in turn."""
    return request.param


@pytest.fixture
def program():
    """Runs code in an interpreter of its own, which must end cleanly, and gives what it printed."""

    def run(code):
        result = subprocess.run(
            [sys.executable, "-B", "-c", "from pgsketch import *\n" + textwrap.dedent(code)],
            # Its allocator makes a use of freed memory, or of Python without the GIL, fatal.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONMALLOC": "debug"},
            capture_output=True,
            text=True,
            check=False,
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run
