"""`python -m lstt_core.cli`, for when the `lstt` script is not on the PATH."""

from lstt_core.cli.main import main

if __name__ == "__main__":
    main(prog_name="lstt")
