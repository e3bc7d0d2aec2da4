import json
import runpy

import jsonschema
import pytest

from levelport.export.json_level import encode_level
from levelport.export.report import encode_report
from support.judges import REPOSITORY
from support.levels import awkward_level, bare_level, sample_level

ENCODERS = [encode_level, encode_report]


def validate(document):
    schema = json.loads((REPOSITORY / "schemas" / f"{document['format']}.schema.json").read_bytes())
    jsonschema.validate(document, schema)


def test_the_published_schemas_are_current():
    wanted = runpy.run_path(str(REPOSITORY / "scripts" / "write_schemas.py"))["schema_files"]()
    published = {path: path.read_bytes() for path in (REPOSITORY / "schemas").glob("*.schema.json")}
    assert published == wanted, "run: python scripts/write_schemas.py"


@pytest.mark.parametrize("encode", ENCODERS)
@pytest.mark.parametrize("build", [bare_level, sample_level, awkward_level])
def test_real_output_fits_its_schema(encode, build):
    validate(json.loads(encode(build())))


@pytest.mark.parametrize("encode", ENCODERS)
@pytest.mark.parametrize("change", [{"version": 2}, {"name": 1}, {"ledger": {"brushes": {"read": 1}}}])
def test_a_schema_refuses_what_does_not_fit(encode, change):
    with pytest.raises(jsonschema.ValidationError):
        validate(json.loads(encode(sample_level())) | change)
