import doctest
import subprocess
import sys

import lstt_core
from lstt_core import api


def test_importing_the_library_stays_light():
    code = "import sys, lstt_core; print({'pandas', 'plotly', 'streamlit'} & set(sys.modules))"
    output = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert output.stdout.strip() == "set()"


def test_every_public_name_exists():
    assert all(hasattr(lstt_core, name) for name in lstt_core.__all__)
    assert not hasattr(lstt_core, "no_such_name")


def test_the_examples_in_the_docstrings():
    outcome = doctest.testmod(api)
    assert outcome.attempted > 0
    assert outcome.failed == 0
