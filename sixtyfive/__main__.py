"""Runs the command line as `python -m sixtyfive`."""

from sixtyfive.cli import main

if __name__ == "__main__":
    main(prog_name="sixtyfive")
