"""One text, in the ways that editors and shells save it."""

WAYS = {
    "plain": str.encode,
    "text": str,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "padded": lambda text: ("\n" + text.replace("\n", " \r\n\r\n")).encode(),
}
