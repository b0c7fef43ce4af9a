"""curl fetches files through our URLs from a WSGI server that reads PATH_INFO with our reader."""

import threading
from wsgiref.simple_server import WSGIRequestHandler, make_server

import pytest

from i18npath import net
from i18npath.problems import InputError
from tests.programs import needs, run

pytestmark = needs("curl")

NAMES = ["Grüße.txt", "a b/c d.txt", "100%.txt", "%41.txt", "#1.txt", "日本/ソ;+&=[x].txt"]


class QuietHandler(WSGIRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    for name in NAMES:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(f"content of {name}".encode())

    def application(environ, start_response):
        try:
            path = net.PathInfoReader(environ["QUERY_STRING"] or "UTF-8").path(environ["PATH_INFO"])
        except InputError as cause:
            start_response("400 Bad Request", [])
            return [cause.problems[0].code.encode()]
        start_response("200 OK", [("X-Path", net.encode_text(path))])
        return [(root / path).read_bytes()]

    with make_server("127.0.0.1", 0, application, handler_class=QuietHandler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
        thread.join()


def curl(url, *options):
    return run("curl", "-q", "-sS", "--noproxy", "*", "--max-time", "60", *options, url).stdout


@pytest.mark.parametrize("name", NAMES)
def test_a_file_arrives_with_its_name_in_a_header(site, name):
    url = net.encode_url(f"{site}/{net.encode_path(name)}")
    head, _, body = curl(url, "--include").partition(b"\r\n\r\n")
    headers = dict(line.split(b": ", 1) for line in head.split(b"\r\n")[1:])
    assert body == f"content of {name}".encode()
    assert net.decode_text(headers[b"X-Path"]) == name


@pytest.mark.parametrize(("charset", "name"), [("latin1", NAMES[0]), ("CP932", NAMES[-1])])
def test_a_url_as_typed_reaches_a_server_with_a_legacy_charset(site, charset, name):
    url = net.encode_url(f"{site}/{name}?{charset}", charset=charset)
    assert curl(url) == f"content of {name}".encode()


@pytest.mark.parametrize(
    ("path", "code"),
    [("/a%20b/%2E%2E/100%25.txt", b"bad-component"), ("/%FC", b"undecodable-octets")],
)
def test_a_path_that_is_not_internal_opens_no_file(site, path, code):
    assert curl(site + path, "--path-as-is") == code
