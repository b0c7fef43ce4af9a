"""Tar archives, plain or compressed. `tarfile` reads the headers; the checks are ours."""
