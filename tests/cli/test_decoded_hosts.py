import pytest

from tests.programs import i18npath

PERSIAN = "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645"
ENCODED = "xn--" + PERSIAN.encode("punycode").decode()


@pytest.mark.parametrize(
    ("command", "prefix"), [(["name", "host"], ""), (["name", "mail"], "a@"), (["url"], "http://")]
)
def test_a_host_keeps_the_joiner_that_it_is_spelled_with(command, prefix):
    decoded = i18npath(*command, "--decode", prefix + ENCODED).stdout
    assert decoded.decode() == f"{prefix}{PERSIAN}\n"
