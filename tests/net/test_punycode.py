import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.net import decode_punycode, encode_punycode
from tests.net.refusals import refused

RFC_3492_SECTION_7_1 = {
    "A": ("ليهمابتكلموشعربي؟", "egbpdaj6bu4bxfgehfvwxn"),
    "B": ("他们为什么不说中文", "ihqwcrb4cv8a8dqg056pqjye"),
    "C": ("他們爲什麽不說中文", "ihqwctvzc91f659drss3x8bo0yb"),
    "D": ("Pročprostěnemluvíčesky", "Proprostnemluvesky-uyb24dma41a"),
    "E": ("למההםפשוטלאמדבריםעברית", "4dbcagdahymbxekheh6e0a7fei0b"),
    "F": ("यहलोगहिन्दीक्योंनहींबोलसकतेहैं", "i1baa7eci9glrd9b2ae1bj0hfcgg6iyaf8o0a1dig0cd"),
    "G": ("なぜみんな日本語を話してくれないのか", "n8jok5ay5dzabd5bym9f0cm5685rrjetr6pdxa"),
    "H": (
        "세계의모든사람들이한국어를이해한다면얼마나좋을까",
        "989aomsvi5e83db1d2a355cv1e0vak1dwrv93d5xbh15a0dt30a5jpsd879ccm6fea98c",
    ),
    "I": ("почемужеонинеговорятпорусски", "b1abfaaepdrnnbgefbadotcwatmq2g4l"),
    "J": (
        "PorquénopuedensimplementehablarenEspañol",
        "PorqunopuedensimplementehablarenEspaol-fmd56a",
    ),
    "K": ("TạisaohọkhôngthểchỉnóitiếngViệt", "TisaohkhngthchnitingVit-kjcr8268qyxafd2f1b9g"),
    "L": ("3年B組金八先生", "3B-ww4c5e180e575a65lsy2b"),
    "M": ("安室奈美恵-with-SUPER-MONKEYS", "-with-SUPER-MONKEYS-pc58ag80a8qai00g7n9n"),
    "N": ("Hello-Another-Way-それぞれの場所", "Hello-Another-Way--fc4qua05auwb3674vfr0b"),
    "O": ("ひとつ屋根の下2", "2-u9tlzr9756bt3uc0v"),
    "P": ("MajiでKoiする5秒前", "MajiKoi5-783gue6qz075azm5e"),
    "Q": ("パフィーdeルンバ", "de-jg4avhby1noc0d"),
    "R": ("そのスピードで", "d9juau41awczczp"),
    "S": ("-> $1.00 <-", "-> $1.00 <--"),
}


@pytest.mark.parametrize("sample", RFC_3492_SECTION_7_1)
def test_the_samples_of_the_rfc_go_both_ways(sample):
    text, encoded = RFC_3492_SECTION_7_1[sample]
    assert encode_punycode(text) == encoded
    assert decode_punycode(encoded) == text


def test_a_capital_among_the_digits_is_only_an_annotation():
    assert decode_punycode("b1abfaaepdrnnbgefbaDotcwatmq2g4l") == RFC_3492_SECTION_7_1["I"][0]


@pytest.mark.parametrize(
    ("text", "offset"),
    [("bcher-k!a", 7), ("bü-kva", 1), ("bcher-kv", 6), ("a-" + "9" * 30 + "a", 2), ("ib9b", 0)],
    ids=["no digit", "not ASCII", "cut short", "overflow", "surrogate"],
)
def test_invalid_punycode_is_refused_with_its_position(text, offset):
    assert refused(decode_punycode, text) == ("invalid-punycode", offset)


def test_a_spelling_that_no_encoder_writes_is_refused():
    assert refused(decode_punycode, "-tda")[0] == "invalid-punycode"


@pytest.mark.parametrize("function", [encode_punycode, decode_punycode])
def test_long_input_never_reaches_the_quadratic_codec(function):
    assert refused(function, "a" * 1_000_000) == ("limit-exceeded", 256)


@given(st.text(max_size=30))
def test_round_trip(text):
    assert decode_punycode(encode_punycode(text)) == text
