"""Runs `python -P -m i18npath` in processes that have started already. Linux only.

Git starts the filter and the hooks some thirty times in a sequence, and Python's start-up would be
most of the cost. Each call still runs the real command line, with git's descriptors, directory and
environment. A process serves one call at a time; `--real-python` shows whether that matters.
"""

import contextlib
import functools
import gc
import importlib
import os
import socket
import subprocess
import sys
import traceback
from pathlib import Path

_PREFIX = ["-P", "-m", "i18npath"]
_PROCESSES = 8  # Calls nest: a hook runs git, which runs the filter.


@contextlib.contextmanager
def resident_python(directory):
    """Yield the path of a program that git can run in place of Python."""
    client, address = directory / "python", directory / "socket"
    source = Path(__file__).with_name("client.c")
    subprocess.run(["cc", "-O", f'-DSOCKET_PATH="{address}"', "-o", client, source], check=True)
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
        listener.bind(str(address))
        listener.listen()
        command = [sys.executable, "-P", __file__, str(listener.fileno()), client]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]):
            try:
                yield str(client)
            finally:
                listener.shutdown(socket.SHUT_RDWR)


def _serve(listener, main):
    idle = os.open(os.devnull, os.O_RDWR)
    while True:
        try:
            connection = listener.accept()[0]
        except OSError:
            return
        with connection:
            request, descriptors, *_rest = socket.recv_fds(connection, 1 << 16, 3)
            for number, descriptor in enumerate(descriptors):
                os.dup2(descriptor, number)
                os.close(descriptor)
            status = _run(os.fsdecode(request).split("\0")[:-1], main)
            for number in range(3):
                os.dup2(idle, number)
            with contextlib.suppress(OSError):  # Git may have killed its filter.
                connection.send(bytes([status]))


def _run(words, main):
    environment = dict(word.split("=", 1) for word in words[1 : words.index("")])
    arguments = words[words.index("") + 1 :]
    try:
        assert arguments[:3] == _PREFIX, arguments
        os.chdir(words[0])
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment.items() - os.environ.items())
        with open(0, closefd=False) as sys.stdin:
            return main(arguments[3:])
    except Exception:
        traceback.print_exc()
        return 1


def _start(descriptor, client):
    from i18npath.cli import _parser, main

    for name in ("_filter", "_install", "_finishing", "_staged"):
        importlib.import_module(f"i18npath.vcs._git.{name}")
    _parser.build_parser = functools.cache(_parser.build_parser)
    _parser.build_parser("git")
    sys.executable = client  # `install` writes it into git's settings.
    gc.set_threshold(100_000)
    gc.freeze()
    for _ in range(_PROCESSES):
        if os.fork() == 0:
            _serve(socket.socket(fileno=int(descriptor)), main)
            os._exit(0)
    for _ in range(_PROCESSES):
        os.wait()


if __name__ == "__main__":
    _start(*sys.argv[1:])
