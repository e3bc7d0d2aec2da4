import codecs
import json

import numpy as np
import pytest
from msgspec import Struct

from levelport.core.documents import DocumentFormat, readable_json
from levelport.core.errors import FormatError, UnsupportedFormatError


class Route(Struct):
    name: str
    stops: list[float] = []


ROUTE = DocumentFormat("route", 2, Route)
TEXT = '{\n  "format": "route",\n  "version": 2,\n  "name": "café",\n  "stops": [1.0, -2.5e-7]\n}\n'


def test_a_document_is_readable_utf8_with_its_header_first():
    assert ROUTE.encode(Route("café", [1.0, -2.5e-7])) == TEXT.encode()


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        codecs.BOM_UTF16_LE + TEXT.replace("\n", "\r\n").encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    ],
    ids=["plain", "bom", "ansi", "crlf", "utf-16-le", "utf-16-be"],
)
def test_a_document_reads_the_same_however_it_was_saved(data):
    assert ROUTE.decode(data, "a.json") == Route("café", [1.0, -2.5e-7])


def test_an_older_version_and_unknown_fields_are_read():
    assert ROUTE.decode(b'{"format": "route", "version": 1, "name": "a", "later": 1}', "a.json") == Route("a")


def test_a_newer_version_is_refused_before_its_content_is_judged():
    with pytest.raises(UnsupportedFormatError, match=r"^a\.json: this is version 3 of route.*up to version 2.*Update"):
        ROUTE.decode(b'{"format": "route", "version": 3, "name": []}', "a.json")


FAULTS = {
    "line 1, column 1: not valid JSON": b"",
    "line 3, column 3: not valid JSON": b'{\r\n  "format": "route"\r\n  "version": 2}',
    "it names none": b"[1]",
    r'"route" is needed, and its format is "map\x1b"': rb'{"format": "map\u001b", "version": 1}',
    '"version" must be': b'{"format": "route"}',
    "whole number": b'{"format": "route", "version": true}',
    "missing required field `name`": b'{"format": "route", "version": 2}',
    "$.stops[1]": b'{"format": "route", "version": 2, "name": "", "stops": [1, "2"]}',
    "NaN is not a number": b'{"format": "route", "version": 2, "name": "", "stops": [NaN]}',
    "nested too deeply": b"[" * 1_000_000,
    "too many digits": b"1" * 5000,
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_names_the_file_and_the_cause(cause):
    with pytest.raises(FormatError, match=r"^a\.json: ") as caught:
        ROUTE.decode(FAULTS[cause], "a.json")
    assert cause in str(caught.value)


def test_text_that_looks_like_a_list_is_left_alone():
    content = {"text": "[\n  1,\n  2\n]", "rows": [[1, 2], ["3  4"]]}
    assert json.loads(readable_json(content)) == content


def test_numpy_numbers_and_broken_text_are_encoded():
    encoded = ROUTE.encode(Route("caf\udce9", [np.float32(0.5), np.float64(2), np.int64(3)]))
    assert ROUTE.decode(encoded, "a.json") == Route("caf?", [0.5, 2, 3])
