from tests.programs import i18npath
from tests.trees import posix_only

ENCODED = b"http://xn--bcher-kva.example/Gr%C3%BC%C3%9Fe?q=%C3%A4"


def test_a_url_goes_both_ways():
    assert i18npath("url", "http://Bücher.example/Grüße?q=ä").stdout == ENCODED + b"\n"
    decoded = i18npath("url", "--decode", ENCODED.decode()).stdout
    assert decoded.decode() == "http://bücher.example/Grüße?q=ä\n"


@posix_only
def test_the_locales_charset_never_reaches_the_escapes():
    assert i18npath("url", "--charset", "latin1", b"/\xe4%2F").stdout == b"/%C3%A4%2F\n"


def test_the_hint_for_escapes_in_another_charset_works():
    done = i18npath("url", "--decode", "/%83%5C", check=False)
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"--url-charset" in done.stderr
    assert (
        i18npath("url", "--decode", "--url-charset", "CP932", "/%83%5C").stdout.decode() == "/ソ\n"
    )


def test_the_specifications_answer_is_there_on_request():
    done = i18npath("url", "--idna", "2003", "--nameprep", "http://maß.example/Maß")
    assert done.stdout == b"http://mass.example/mass\n"
    assert b"warning[idna-disagreement]" in done.stderr


def test_nameprep_cannot_be_undone():
    assert i18npath("url", "--decode", "--nameprep", "/a", check=False).returncode == 2


def test_a_broken_escape_is_an_error_with_its_position():
    done = i18npath("url", "/100%", check=False)
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"error[broken-escape]" in done.stderr
    assert b"offset 4" in done.stderr
