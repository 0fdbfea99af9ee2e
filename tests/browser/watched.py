"""`python -m tests.browser.watched` is `streamlit`, with a log in the file that $LSTT_LOG names.

It tells of each table that is made or freed. Look-ups of the machine's address are only logged.
"""

import os
import weakref
from pathlib import Path

from streamlit import net_util
from streamlit.web.cli import main

from lstt_core.tables.two_tables import TwoTables
from pages.ui.data.upload_slot import Attempt


def log(word):
    with Path(os.environ["LSTT_LOG"]).open("a", encoding="utf-8") as file:
        print(word, file=file)


def watch(kind):
    start = kind.__init__

    def watched(self, *arguments, **keywords):
        start(self, *arguments, **keywords)
        log("made")
        weakref.finalize(self, log, "freed")

    kind.__init__ = watched


if __name__ == "__main__":
    net_util.get_external_ip = net_util.get_internal_ip = lambda: log("look-up")
    watch(Attempt)
    watch(TwoTables)
    main(prog_name="streamlit")
