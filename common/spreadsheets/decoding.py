"""From the bytes of a text file to its text."""

import codecs
import re

from common.spreadsheets.errors import TableError, gettext_noop

NOT_A_TABLE = gettext_noop("This file cannot be read as a table. Save it as .xlsx or .csv.")

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What Excel writes as "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)"; the first wins a tie.
_LEGACY = ("cp1252", "mac_roman", "cp850")
_USUAL = re.compile("[àáâãäåæçèéêëìíîïñòóôõöøœùúûüßÀÂÄÅÇÉÈÊÎÔÖØŒÜ’“”«»–—…€°\xa0]|[ŠŽ](?=[a-z]{2})")
_CAPITAL_IN_A_WORD = re.compile("[a-z][À-ÞŒŠŽ]")
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_OTHER_DOCUMENTS = (b"%PDF", b"{\\rtf", b"<?xml", b"<!doctype", b"<html")


def decode(data: bytes) -> str:
    """Reads UTF-8, UTF-16 and the Western code pages, and refuses what is not text.

    A general detector guesses badly from a handful of short names, so the choice is kept to what
    spreadsheets write.
    """
    wide = _wide_encoding(data)
    try:
        text = data.decode(wide) if wide else _narrow(data.removeprefix(codecs.BOM_UTF8))
    except UnicodeDecodeError:
        raise TableError(NOT_A_TABLE) from None
    if _BINARY.search(text, 0, 4096) or data[:16].lower().startswith(
        tuple(start.lower() for start in _OTHER_DOCUMENTS)
    ):
        raise TableError(NOT_A_TABLE)
    return text


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) > len(data[:400]) // 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _narrow(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    encoding = max(_LEGACY, key=lambda name: _likelihood(data[:65536].decode(name, "replace")))
    # Line by line, because a file put together from two lists can hold two encodings.
    return "".join(_line(line, encoding) for line in data.splitlines(keepends=True))


def _likelihood(text: str) -> int:
    odd = text.count("\ufffd") + len(_CAPITAL_IN_A_WORD.findall(text))
    return len(_USUAL.findall(text)) - odd


def _line(line: bytes, encoding: str) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode(encoding)
