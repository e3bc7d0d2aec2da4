"""String tables and books: the `.sch` files under `Books`, which share one layout.

VERSION 2.0
TextEntry
t_Key
lang_english 2004-01-01 00:00:00 "Text"
"""

import codecs
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from levelport.core.errors import LevelportError
from levelport.core.files import Bytes
from levelport.core.text import decode, decode_document, printable

_ENGLISH = "english"
_LANGUAGE = re.compile(r"lang_(\w*)", re.IGNORECASE)
_TAGGED_KEY = re.compile(r"<string=([^<>]*)>", re.IGNORECASE)
_MARKUP = re.compile(r"</?[a-z]+(?:=[^<>]*)?>", re.IGNORECASE)
_CONSOLE_ONLY = re.compile(r"<xboxonly>.*?(?:</xboxonly>|\Z)", re.IGNORECASE | re.DOTALL)
_LINE_BREAK = re.compile(r"\\n|<br>", re.IGNORECASE)
_PAGE_BREAK = re.compile(r"<p>", re.IGNORECASE)
_LETTERS_ABOVE_ASCII = re.compile(rb"[\xc0-\xff]+")
_BESIDE_ASCII_LETTER = re.compile(rb"(?<!\\)[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]")


class TextEntry(Struct, frozen=True):
    key: str
    texts: dict[str, str]
    """By language in lower case, with their markup. Fan missions put any language under any of the game's four."""

    def text(self, language: str = _ENGLISH) -> str:
        """In this language, else in English, else in the first that has a text."""
        return (
            self.texts.get(language.lower()) or self.texts.get(_ENGLISH) or next(filter(None, self.texts.values()), "")
        )


class StringTable:
    """Texts by key, whatever its case. `files` come in order of precedence: the first definition of a key wins."""

    def __init__(self, files: Iterable[Bytes] = (), language: str = _ENGLISH, code_page: str = "") -> None:
        self._texts: dict[str, tuple[str, str]] = {}
        for data in files:
            for entry in read_entries(data, code_page):
                self._texts.setdefault(entry.key.lower(), (entry.key, entry.text(language)))

    def __len__(self) -> int:
        return len(self._texts)

    def items(self) -> list[tuple[str, str]]:
        return list(self._texts.values())

    def get(self, key: str) -> str | None:
        """The text for a bare key or for `<string=key>`. The key `None` has none."""
        key = key.strip().lower()
        if tagged := _TAGGED_KEY.fullmatch(key):
            key = tagged[1].strip()
        found = self._texts.get(key)
        return found[1] if found and key != "none" else None


def read_entries(data: Bytes, code_page: str = "") -> list[TextEntry]:
    """The entries of one file. Lines that belong to none are passed over, so any bytes can be read.

    `code_page`, such as `cp1250`, is for text that is not Unicode. Without it, Cyrillic is recognised line by line, as
    translators leave the other languages in the file as they were, and all else is taken for Windows-1252.
    """
    entries: list[TextEntry] = []
    key, texts = "", dict[str, str]()
    for line in map(str.strip, _lines(bytes(data), code_page)):
        if not (language := _LANGUAGE.match(line)):
            if line and not line.startswith("//"):
                key, texts = line, {}
        elif key and '"' in line:
            if not texts:
                entries.append(TextEntry(key, texts))
            text = line.partition('"')[2]
            texts.setdefault(language[1].lower(), text.rpartition('"')[0] if '"' in text else text)
    return entries


def read_book(data: Bytes, language: str = _ENGLISH, code_page: str = "") -> list[str]:
    """A book's pages, as plain text."""
    texts = (_CONSOLE_ONLY.sub("", entry.text(language)) for entry in read_entries(data, code_page))
    return [page for text in texts for page in map(plain_text, _PAGE_BREAK.split(text)) if page]


def plain_text(text: str) -> str:
    """A text without its fonts, colours and pictures, and with real line ends."""
    text = _PAGE_BREAK.sub("\n\n", _LINE_BREAK.sub("\n", _CONSOLE_ONLY.sub("", text)))
    return _MARKUP.sub("", text).strip()


def _lines(data: bytes, code_page: str) -> Iterator[str]:
    if data[:1].isalpha() and data[1:2] == b"\0":
        data = codecs.BOM_UTF16_LE + data
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield from decode_document(data).split("\n")
        return
    for line in data.removeprefix(codecs.BOM_UTF8).splitlines():
        try:
            yield line.decode()
        except UnicodeDecodeError:
            yield _decode_legacy(line, code_page or ("cp1251" if _looks_cyrillic(line) else ""))


def _decode_legacy(line: bytes, code_page: str) -> str:
    try:
        return line.decode(code_page, "replace") if code_page else decode(line)
    except (LookupError, ValueError):
        raise LevelportError(f'"{printable(code_page)}" is not a code page; one would be cp1250') from None


def _looks_cyrillic(line: bytes) -> bool:
    """Accented Latin letters stand alone or in pairs among plain ones; Cyrillic letters make whole words."""
    long_words = sum(len(run) >= 3 for run in _LETTERS_ABOVE_ASCII.findall(line))
    return long_words > len(_BESIDE_ASCII_LETTER.findall(line))
