"""The `lstt` script, and `python -m lstt_core.cli` for when that is not on the PATH."""

import gc
import os
import signal
import sys

COLLECTED_OBJECTS = 200_000


def run() -> None:
    """Ctrl-C is watched from before the imports, inside which it can turn into any other error."""
    pressed = []

    def interrupt(*_: object) -> None:
        pressed.append(True)
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    # The imports make many objects and no garbage, and the collector would go through them often.
    gc.set_threshold(COLLECTED_OBJECTS)
    # More threads gain little, and on a busy machine they wait for each other. See --workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from lstt_core.cli.main import main

        main(prog_name="lstt")
    except (KeyboardInterrupt, Exception):
        if not pressed:
            raise
        print("\nInterrupted.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    finally:
        gc.freeze()  # or it would go through them all again as Python ends


if __name__ == "__main__":
    run()
