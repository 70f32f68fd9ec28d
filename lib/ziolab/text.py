"""Read text files in the usual encodings, and write text that is safe in a spreadsheet."""

import codecs
import re
import sys
from pathlib import Path

__all__ = ["BinaryFileError", "read_text", "source_name", "spreadsheet_safe"]

#: This stands for a byte that is not UTF-8.
UNDECODED = "\ufffd"
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MAIL_QUOTE = re.compile(r"^(?:> ?)+", re.MULTILINE)
_FORMULA_STARTS = ("=", "+", "-", "@")


def source_name(path: str | Path) -> str:
    """Return the name to use for `path` in a message. The path `-` is "standard input"."""
    return "standard input" if str(path) == "-" else str(path)


def read_text(path: str | Path, max_bytes: int) -> str:
    """Read a file, or standard input if `path` is `-`, and end each line with a line feed.

    The file is UTF-8, or UTF-16 with a byte-order mark. A stray byte from another code page
    becomes U+FFFD. Raises ValueError, naming the cause and the remedy, if the file is missing,
    a folder, empty, binary or larger than `max_bytes`.
    """
    name = source_name(path)
    data = _read_bytes(path, max_bytes)
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    if "\0" in text or text.count(UNDECODED) > len(text) / 10:
        raise BinaryFileError(f"{name} is binary or EBCDIC, not text: save it as UTF-8 text")
    text = text.removesuffix("\x1a")  # Some 3270 file transfers end a file with Ctrl-Z.
    if not text or text.isspace():
        raise ValueError(f"{name} is empty: check that it was saved or piped in full")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\x85", "\n")  # EBCDIC's own line end, as iconv converts it.


def harmless(text: str) -> str:
    r"""Spell out any control character but the line feed, so that no terminal obeys it.

    >>> print(harmless("a\x1b[2J.csv"))
    a\x1b[2J.csv
    """
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def unquoted(text: str) -> str:
    """Remove the "> " that a mail program puts before each line."""
    return _MAIL_QUOTE.sub("", text) if ">" in text else text


def undecoded_message(text: str, position: int) -> str:
    """Say that the byte at this place in `text` could not be decoded, and what to do."""
    line = text.count("\n", 0, position) + 1
    return f"line {line}: a byte is not UTF-8, so the file has another encoding: save it as UTF-8"


class PlainError(ValueError):
    """An error whose message says all that a reader needs, so Jupyter shows no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class BinaryFileError(ValueError):
    """The bytes are not text in an encoding that `read_text` accepts."""


def _read_bytes(path: str | Path, max_bytes: int) -> bytes:
    too_large = ValueError(
        f"{source_name(path)} is larger than the limit of {max_bytes:,} bytes: split or trim it"
    )
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(max_bytes + 1)
        elif Path(path).is_dir():
            raise ValueError(f"{path} is a folder: name a file in it")
        elif Path(path).stat().st_size > max_bytes:
            raise too_large
        else:
            with Path(path).open("rb") as file:  # A pipe has no size, so cap the read as well.
                data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise ValueError(f"{path} does not exist: check the name and the folder") from None
    except OSError as error:
        raise ValueError(f"cannot read {source_name(path)}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise too_large
    return data


def spreadsheet_safe(cell: str) -> str:
    """Put an apostrophe before `cell` if a spreadsheet would run it as a formula.

    Use this only for text. A negative number would get an apostrophe too, so write it as a number.

    >>> from ziolab.text import spreadsheet_safe
    >>> spreadsheet_safe("=1+1"), spreadsheet_safe("QM01")
    ("'=1+1", 'QM01')
    """
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if risky else cell
