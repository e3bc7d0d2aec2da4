"""Actor records to T3D text."""

import codecs
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from msgspec import structs

from levelport.core.ledger import Note
from levelport.formats.unreal.actors import Actor, ActorList, TextStyle
from levelport.formats.unreal.schema import Schema
from levelport.formats.unreal.t3d.escaping import Escaper
from levelport.formats.unreal.t3d.exported import ClassRules, stand_in_class
from levelport.formats.unreal.t3d.polygons import polygon_texts
from levelport.formats.unreal.t3d.value_text import ValueText
from levelport.formats.unreal.values import Array, Kind, Object, Property, Reference, Unknown, Value

UT2004_STYLE = TextStyle()
UT99_STYLE = TextStyle("MyLevel", indent=5, closing_name=True, blank_lines=False, surface_block=False)
"""As its patch 469 writes."""

_DEEPEST = 32  # objects within objects; the editor's own go two deep

_Lines: TypeAlias = list[tuple[str, Reference | None]]
"""Each without its indent, with the object of the map that is its whole value."""


def write_t3d(
    actors: ActorList,
    schema: Schema,
    *,
    package: str = "",
    exact_defaults: bool = True,
    notes: list[Note] | None = None,
) -> bytes:
    """The text that the editor would export, without cameras.

    `package` is what to call the map's own package, if not what the editor or the text that was read calls it.
    Without `exact_defaults`, the schema is only that of a related game, and no stored property is left out.
    `notes` receives what had to be altered or left out.
    """
    style = actors.style or (UT99_STYLE if actors.engine == 1 else UT2004_STYLE)
    writer = _Writer(actors, schema, structs.replace(style, package=package or style.package), exact_defaults)
    text = writer.text().replace("\n", "\r\n")
    if notes is not None:
        notes += writer.notes()
    try:
        return text.encode("latin-1")
    except UnicodeEncodeError:
        return codecs.BOM_UTF16_LE + text.encode("utf-16-le", "replace")


def is_camera(actor: Actor) -> bool:
    """Whether this is one of the editor's viewports."""
    return actor.object.class_name.lower() == "camera"


class _Writer:
    def __init__(self, actors: ActorList, schema: Schema, style: TextStyle, exact_defaults: bool) -> None:
        self._actors = [_with_brush(actor) for actor in actors.actors if not is_camera(actor)]
        self._is_ue1 = actors.engine == 1
        self._is_from_text = actors.style is not None
        self._schema = schema
        self._style = style
        self._exact_defaults = exact_defaults
        self._escaper = Escaper()
        self._signed_zero = self._is_ue1 or self._is_from_text  # UE2 signs only what was not zero before rounding
        self._values = ValueText(schema, style, self._escaper, signed_zero=self._signed_zero)
        self._classes: dict[tuple[str, str], tuple[ClassRules, dict[int, _Lines]]] = {}
        self._parts: list[str] = []
        self._written: set[Reference] = set()
        self._not_understood: dict[str, None] = {}
        brushes = {id(actor.polys): actor.polys for actor in self._actors if actor.polys is not None}
        texts = polygon_texts(list(brushes.values()), cache(self._labels), signed_zero=self._signed_zero)
        self._polygons = dict(zip(brushes, texts, strict=True))

    def text(self) -> str:
        self._parts.append("Begin Map\n")
        for actor in self._actors:
            inlined = {item.identity: item for item in actor.sub_objects}
            self._parts.append(f"Begin Actor {self._head(actor.object)}\n")
            self._body(actor.object, actor, inlined, 0)
            self._parts.append("End Actor\n")
        self._parts.append("Begin Surface\nEnd Surface\nEnd Map\n" if self._style.surface_block else "End Map\n")
        return "".join(self._parts)

    def notes(self) -> Iterable[Note]:
        for before, after in self._escaper.altered.items():
            yield Note("t3d-altered-text", f"T3D cannot hold this text, which is written as {after!r}", before)
        for subject in self._not_understood:
            yield Note("t3d-unknown-value", "a value of a type that is not known is left out", subject)

    def _head(self, item: Object) -> str:
        return f"Class={self._escaper.word(item.class_name)} Name={self._escaper.attribute(item.name)}"

    def _labels(self, item: str, material: Reference | None) -> str:
        text = f" Item={self._escaper.attribute(item)}" if item else ""
        if material is None:
            return text
        # UE1 names a texture alone, and finds it among those that are loaded.
        is_bare = self._is_ue1 and not material.package and "." not in material.path
        is_bare |= self._is_ue1 and not self._is_from_text and material.number != 0
        path = material.name if is_bare else material.full_path(self._style.package)
        return f"{text} Texture={self._escaper.attribute(path)}"

    def _body(self, owner: Object, actor: Actor, inlined: dict[Reference, Object], depth: int) -> None:
        parts, indent = self._parts, " " * (self._style.indent + 4 * depth)
        rules, cached = self._rules(owner, is_actor=not depth)
        has_blocks = bool(inlined) or actor.polys is not None
        arrays = {item.name for item in owner.properties if item.index}
        for item in owner.properties if self._is_from_text else rules.arranged(owner.properties):
            lines = self._lines(item, owner, rules, indexed=True) if item.name in arrays else cached.get(id(item))
            if lines is None:  # equal properties of a map share one record
                lines = cached[id(item)] = self._lines(item, owner, rules, indexed=False)
            for line, target in lines:
                has_block = has_blocks and target is not None and self._block(item, target, actor, inlined, depth)
                parts.append(f"{indent}{line}\n\n" if has_block and self._style.blank_lines else f"{indent}{line}\n")
        if self._style.closing_name and "Name" not in owner:
            parts.append(f"{indent}Name={self._values.of(Kind.NAME, owner.name, None)}\n")

    def _block(
        self, item: Property, target: Reference, actor: Actor, inlined: dict[Reference, Object], depth: int
    ) -> bool:
        """Writes the model or object that a line refers to, if this is the place for it."""
        if not depth and actor.polys is not None and item.name.lower() == "brush":
            if target in self._written:
                return False
            self._written.add(target)
            head = f"    Begin Brush Name={self._escaper.attribute(target.name)}\n       Begin PolyList\n"
            self._parts += head, self._polygons[id(actor.polys)], "       End PolyList\n    End Brush\n"
            return True
        inner = inlined.get(target) if inlined and depth < _DEEPEST else None
        if inner is None or target in self._written:
            return False
        self._written.add(target)
        indent = "    " * (depth + 1)
        self._parts.append(f"{indent}Begin Object {self._head(inner)}\n")
        self._body(inner, actor, inlined, depth + 1)
        self._parts.append(f"{indent}End Object\n")
        return True

    def _rules(self, owner: Object, *, is_actor: bool) -> tuple[ClassRules, dict[int, _Lines]]:
        own = owner.class_name
        used = stand_in_class(owner, self._schema) if is_actor else own
        if (own, used) not in self._classes:
            rules = ClassRules(self._schema, used, is_stand_in=used != own, is_exact=self._exact_defaults)
            self._classes[own, used] = rules, {}
        return self._classes[own, used]

    def _lines(self, item: Property, owner: Object, rules: ClassRules, *, indexed: bool) -> _Lines:
        value, kind, field = item.value, item.kind, rules.field(item.name)
        elements: Iterable[tuple[int, Value]]
        if self._is_from_text:
            elements = enumerate(value.items) if isinstance(value, Array) else [(item.index, value)]
        else:
            elements = rules.difference(item)
        if isinstance(value, Array):
            kind, indexed = value.kind, True
        indexed = indexed or (field is not None and (field.count > 1 or field.is_dynamic_array))
        name, lines = self._escaper.word(item.name), []
        for index, element in elements:
            if self._is_from_text and kind is Kind.STRING and isinstance(element, str):
                text = self._escaper.string(element, keep_quotes=True)
            else:
                text = self._values.of(kind, element, field)
            if not isinstance(element, Unknown):
                target = element if isinstance(element, Reference) and not element.package else None
                lines.append((f"{name}({index})={text}" if indexed else f"{name}={text}", target))
        if self._values.has_unknown:
            self._values.has_unknown = False
            self._not_understood[f"{owner.class_name}.{item.name}"] = None
        return lines


def _with_brush(actor: Actor) -> Actor:
    """The importer crashes on a brush that does not name its model."""
    own = actor.object
    if actor.polys is None or any(item.name.lower() == "brush" and item.value for item in own.properties):
        return actor
    model = Property("Brush", Kind.OBJECT, Reference("Model", "", f"{own.name}Model"))
    return structs.replace(actor, object=Object(own.identity, (*own.properties, model)))
