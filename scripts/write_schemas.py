"""Write `schemas/*.schema.json` from the types of levelport's documents."""

from pathlib import Path

from levelport.core.documents import readable_json
from levelport.core.files import write_files
from levelport.export.json_level import LEVEL
from levelport.export.report import REPORT

FORMATS = [LEVEL, REPORT]
FOLDER = Path(__file__).resolve().parents[1] / "schemas"


def schema_files() -> dict[Path, bytes]:
    return {FOLDER / f"{format.name}.schema.json": readable_json(format.schema()) for format in FORMATS}


if __name__ == "__main__":
    write_files(schema_files())
