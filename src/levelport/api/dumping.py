"""A file's own tables and objects, as its engine stores them."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from levelport.api.installed import locate
from levelport.api.options import Inputs, PathLike, as_names, load_options
from levelport.assets.inputs import MapFile, find_maps
from levelport.core.documents import DocumentFormat
from levelport.core.errors import LevelportError, UnsupportedFormatError
from levelport.core.text import listed, printable
from levelport.export.json_level.values import plain_value
from levelport.games.abilities import Contents, Row, dumper_of
from levelport.games.registry import game_of

_NAMES_SHOWN = 12


class Dump(Struct, frozen=True):
    """The result of `levelport dump`. Values have the forms of an entity's properties in levelport-level."""

    file: str
    engine: str
    summary: dict[str, Any]
    available: Annotated[list[str], Meta(description="The parts that this file has.")]
    parts: Annotated[dict[str, list[dict[str, Any]]], Meta(description="The rows of those that were asked for.")]
    errors: Annotated[list[str], Meta(description="What could not be read. A row that it concerns has `error` too.")]


DUMP = DocumentFormat("levelport-dump", 1, Dump)


def dump(
    path: PathLike,
    *parts: str,
    objects: Iterable[str] = (),
    classes: Iterable[str] = (),
    map_name: str | None = None,
    game_dirs: Inputs = (),
) -> Dump:
    """Parts of a map or package, such as `imports` or `entities`; without any, its summary and which parts it has.

    The named `objects` come as the part `objects`. With `classes`, rows of other classes are left out. `map_name`
    chooses a file of an archive or folder. One object that cannot be read costs that object.

    >>> levelport.dump("DM-Arena.ut2", "exports", classes=["Light"]).parts["exports"][0]["name"]
    >>> levelport.dump("DM-Arena.ut2", objects=["Light0"]).parts["objects"][0]["properties"]
    """
    options = load_options(game_dirs=game_dirs)
    file = _only_file(locate(Path(path), options), map_name)
    dumper = dumper_of(file.name, file.data)
    if dumper is None:
        game_of(file)  # says what it is, when it is no map either
        raise UnsupportedFormatError(f"{file.label}: this kind of map has no tables to dump; try levelport info")
    contents = dumper.contents(file, options.game_dirs)
    readers = {part.lower(): _reader(file, contents, part) for part in parts}
    if names := as_names(objects):
        found = [row for name in names for row in _objects(file, contents, name)]
        readers["objects"] = lambda: found
    wanted = {name.lower() for name in as_names(classes)}
    errors: list[str] = []
    rows = {part: list(_rows(read, wanted, errors)) for part, read in readers.items()}
    summary = plain_value(contents.summary)
    return Dump(file.label, contents.engine, summary, list(contents.parts), rows, list(dict.fromkeys(errors)))


def _reader(file: MapFile, contents: Contents, part: str) -> Callable[[], Iterable[Row]]:
    if part.lower() not in contents.parts:
        raise LevelportError(f"{file.label}: has no part called {printable(part)}; it has {', '.join(contents.parts)}")
    return contents.parts[part.lower()]


def _objects(file: MapFile, contents: Contents, name: str) -> list[Row]:
    if found := name and contents.find(name):
        return found
    raise LevelportError(f"{file.label}: no object is called {printable(name)}")


def _rows(read: Callable[[], Iterable[Row]], classes: set[str], errors: list[str]) -> Iterator[Row]:
    try:
        for row in read():
            if not classes or "class" not in row or row["class"].lower() in classes:
                errors += [row["error"]] if "error" in row else []
                yield plain_value(row)
    except LevelportError as error:
        errors.append(str(error))


def _only_file(path: Path, map_name: str | None) -> MapFile:
    """Other files that cannot be read matter only when there is none."""
    first, error = None, None
    names: list[str] = []
    for found in find_maps(path, lambda name, data: dumper_of(name, data) is not None):
        if isinstance(found, LevelportError):
            error = error or found
            continue
        if map_name is not None and _is_called(found, map_name):
            return found
        first = first or found
        names.append(found.path_in_container if found.name in names else found.name)
        if map_name is None and len(names) > _NAMES_SHOWN:
            break
    if first is None:
        raise error or LevelportError(f"{path}: holds no map or package")
    if map_name is None and len(names) == 1:
        return first
    cause = "holds several files" if map_name is None else f"no file is called {printable(map_name)}"
    raise LevelportError(f"{path}: {cause}; choose one with --map: {printable(listed(names, _NAMES_SHOWN))}")


def _is_called(file: MapFile, name: str) -> bool:
    return name.lower() in (file.name.lower(), file.stem.lower(), file.path_in_container.lower())
