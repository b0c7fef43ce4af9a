"""Git, told what to do as it would be in a shell."""

from tests.programs import run


def git(*lines):
    """Run each line in the current directory, and return what the last one printed."""
    printed = [run("git", *line.split()).stdout for line in lines]
    return printed[-1].decode(errors="surrogateescape")
