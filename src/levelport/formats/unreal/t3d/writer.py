"""Actor records to T3D text."""

import codecs
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from msgspec import structs

from levelport.core.ledger import Note
from levelport.formats.unreal.actors import Actor, ActorList, TextStyle, model_of
from levelport.formats.unreal.schema import Schema
from levelport.formats.unreal.t3d.escaping import Escaper
from levelport.formats.unreal.t3d.exported import ClassRules, Variable, stand_in_class
from levelport.formats.unreal.t3d.polygon_text import polygon_texts
from levelport.formats.unreal.t3d.value_text import ValueText
from levelport.formats.unreal.values import Array, Kind, Object, Property, Reference, StructValue, Value

UT2004_STYLE = TextStyle()
UT99_STYLE = TextStyle("MyLevel", indent=5, closing_name=True, blank_lines=False, surface_block=False)
"""As its patch 469 writes."""

_DEEPEST = 32  # objects within objects; the editor's own go two deep

_Lines: TypeAlias = list[tuple[str, Value]]
"""Each without its indent, with its value."""


def write_t3d(
    actors: ActorList,
    schema: Schema,
    *,
    package: str = "",
    exact_defaults: bool = True,
    texture_paths: bool = False,
    notes: list[Note] | None = None,
) -> bytes:
    """The text that the editor would export, without cameras.

    `package` is what to call the map's own package, if not what the editor or the text that was read calls it.
    Without `exact_defaults`, the schema is only that of a related game, and no stored property is left out.
    UE1's editor gives a polygon's texture by name alone; `texture_paths` adds its package, as UE2's does.
    `notes` receives what had to be altered or left out.
    """
    style = actors.style or (UT99_STYLE if actors.engine == 1 else UT2004_STYLE)
    style = structs.replace(style, package=package or style.package)
    bare_textures = actors.engine == 1 and actors.style is None and not texture_paths
    writer = _Writer(actors, schema, style, exact_defaults=exact_defaults, bare_textures=bare_textures)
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
    def __init__(
        self, actors: ActorList, schema: Schema, style: TextStyle, *, exact_defaults: bool, bare_textures: bool
    ) -> None:
        self._actors = [_with_brush(actor) for actor in actors.actors if not is_camera(actor)]
        self._is_ue1 = actors.engine == 1
        self._is_from_text = actors.style is not None
        self._schema = schema
        self._knows = cache(schema.knows)
        self._style = style
        self._exact_defaults = exact_defaults
        self._bare_textures = bare_textures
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
        was_bare = self._is_ue1 and not material.package and "." not in material.path
        path = material.name if self._bare_textures or was_bare else material.full_path(self._style.package)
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
            for line, value in lines:
                if has_blocks and isinstance(value, Reference) and self._block(item, value, actor, inlined, depth):
                    parts.append(f"{indent}{line}\n\n" if self._style.blank_lines else f"{indent}{line}\n")
                else:
                    parts.append(f"{indent}{line}\n")
        if self._style.closing_name and "Name" not in owner:
            parts.append(f"{indent}Name={self._values.whole(Kind.NAME, owner.name, None)}\n")

    def _block(
        self, item: Property, target: Reference, actor: Actor, inlined: dict[Reference, Object], depth: int
    ) -> bool:
        """Writes the model or object that a line refers to, if this is the place for it."""
        if not depth and actor.polys is not None and item.name.lower() == "brush" and not target.package:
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
        used = stand_in_class(owner) if is_actor and not self._knows(own) else own
        if (own, used) not in self._classes:
            rules = ClassRules(self._schema, used, is_stand_in=used != own, is_exact=self._exact_defaults)
            self._classes[own, used] = rules, {}
        return self._classes[own, used]

    def _lines(self, item: Property, owner: Object, rules: ClassRules, *, indexed: bool) -> _Lines:
        variable, value, name = rules.variable(item.name), item.value, self._escaper.word(item.name)
        if not (variable.is_exported or self._is_from_text):
            return []
        lines: _Lines = []
        if isinstance(value, Array):
            defaults = rules.defaults(item.name) if variable.has_defaults and not self._is_from_text else {}
            for index, element in enumerate(value.items):
                if self._is_from_text:
                    text = self._as_read(value.kind, element, variable)
                else:
                    text = self._values.difference(value.kind, element, variable.field, defaults.get(index))
                if text is not None:
                    lines.append((f"{name}({index})={text}", element))
        elif (text := self._single(item, variable, rules)) is not None:
            lines.append((f"{name}({item.index})={text}" if indexed or variable.is_array else f"{name}={text}", value))
        if self._values.has_unknown:
            self._values.has_unknown = False
            self._not_understood[f"{owner.class_name}.{item.name}"] = None
        return lines

    def _single(self, item: Property, variable: Variable, rules: ClassRules) -> str | None:
        if self._is_from_text:
            return self._as_read(item.kind, item.value, variable)
        if variable.has_defaults and (rules.is_exact or isinstance(item.value, StructValue)):
            default = rules.defaults(item.name).get(item.index)
            text = self._values.difference(item.kind, item.value, variable.field, default)
            if text is not None or rules.is_exact:
                return text
        return self._values.whole(item.kind, item.value, variable.field)

    def _as_read(self, kind: Kind, value: Value, variable: Variable) -> str | None:
        if kind is Kind.STRING and isinstance(value, str):
            return self._escaper.string(value, keep_quotes=True)
        return self._values.whole(kind, value, variable.field)


def _with_brush(actor: Actor) -> Actor:
    """The importer crashes on a brush that does not name its model."""
    own = actor.object
    if actor.polys is None or model_of(own):
        return actor
    model = Property("Brush", Kind.OBJECT, Reference("Model", "", f"{own.name}Model"))
    return structs.replace(actor, object=Object(own.identity, (*own.properties, model)))
