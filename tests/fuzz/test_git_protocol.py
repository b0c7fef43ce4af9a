"""The filter's protocol, from gitprotocol-common(5) and gitattributes(5)."""

import contextlib
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.problems import InputError
from i18npath.vcs._git._protocol import MAX_LINES, Channel
from tests.programs import i18npath
from tests.trees import codes, refusal


def packets(*payloads):
    return b"".join(b"%04x%b" % (len(each) + 4, each) for each in payloads) + b"0000"


GREETING = packets(b"git-filter-client\n", b"version=2\n", b"version=42\n") + packets(
    b"capability=clean\n", b"capability=smudge\n", b"capability=delay\n"
)
WELCOME = packets(b"git-filter-server\n", b"version=2\n") + packets(
    b"capability=clean\n", b"capability=smudge\n"
)
HEADER = packets(b"command=clean\n", b"pathname=a=b\n")
STREAM = GREETING + HEADER + packets(b"one", b"two")


def echo(data):
    outgoing = io.BytesIO()
    channel = Channel(io.BytesIO(data), outgoing)
    for request in channel.requests():
        channel.answer([request.path + b":" + b"".join(request.content)])
    return outgoing.getvalue()


def test_exchange_is_as_git_documents_it():
    assert echo(STREAM) == WELCOME + packets(b"status=success\n") + packets(b"a=b:onetwo") + b"0000"


def test_long_answer_is_cut_into_packets():
    answer = packets(b"a=b:" + b"x" * 65512, b"xxxx") + b"0000"
    assert echo(GREETING + HEADER + packets(b"x" * 65516)).endswith(answer)


def test_stream_cut_anywhere_but_between_requests_is_refused():
    for end in set(range(len(STREAM))) - {len(GREETING)}:
        assert codes(refusal(echo, STREAM[:end])) == ["bad-filter-protocol"]


@pytest.mark.parametrize(
    "data",
    [
        packets(b"git-filter-client\n", b"version=1\n"),
        *(
            GREETING + length
            for length in (b"0001", b"0003", b"fff1", b"+005x", b"0x05x", b" 005x")
        ),
        GREETING + packets(b"command=shred\n", b"pathname=a\n") + b"0000",
        GREETING + packets(b"command=clean\n") + b"0000",
        GREETING + packets(b"command=clean\n", b"pathname=a\0\n") + b"0000",
    ],
)
def test_malformed_stream_is_refused(data):
    assert codes(refusal(echo, data)) == ["bad-filter-protocol"]


def test_endless_header_is_refused():
    assert codes(refusal(echo, packets(*[b"a"] * (MAX_LINES + 1)))) == ["limit-exceeded"]


@given(st.integers(0, len(STREAM)), st.integers(0, 8), st.binary(max_size=8))
def test_damaged_stream_raises_only_our_error_or_is_answered_whole(at, removed, inserted):
    with contextlib.suppress(InputError):
        assert echo(STREAM[:at] + inserted + STREAM[at + removed :]).endswith(b"0000")


def test_command_explains_a_stream_that_is_not_git_s():
    done = i18npath("git", "filter", input=b"hello\n", check=False)
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"error[bad-filter-protocol]: the bytes 68 65 6C 6C are not" in done.stderr
