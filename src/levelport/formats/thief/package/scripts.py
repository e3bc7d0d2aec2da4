"""From the text of scripts to declarations whose types are looked up."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec import structs

from levelport.core.errors import FormatError
from levelport.formats.thief.package.declarations import BlockKind, Declaration, Declarations, EnumType, RecordType
from levelport.formats.unreal.script import Script, TypeName, Variable, parse_script
from levelport.formats.unreal.script.parser import whole_number

_KEYWORDS = {kind.value: kind for kind in BlockKind if kind not in (BlockKind.STRUCT, BlockKind.ENUM)}
_RUNTIME = "runtimeinstantiated"
_DEEPEST_CLASS = 64
_HIGHEST_NUMBER = 0xFFFF


def declare(texts: Iterable[tuple[str, str]]) -> Declarations:
    """What these scripts declare. Each is a label for messages and a text. Of two declarations, the first holds."""
    scripts: list[Script] = []
    problems: list[str] = []
    for label, text in texts:
        try:
            scripts.append(parse_script(text, label))
            problems += scripts[-1].problems
        except FormatError as error:
            problems.append(str(error))
    return structs.replace(_Linker(scripts).declarations(), problems=tuple(problems))


class _Linker:
    def __init__(self, scripts: Sequence[Script]) -> None:
        self._scripts: dict[str, Script] = {}
        self._types: dict[str, tuple[BlockKind, str]] = {}  # by `name` and by `class.name`, in lower case
        self._enums: dict[str, EnumType] = {}
        self._constants: dict[str, str] = {}
        self._find = lru_cache(maxsize=None)(self._find_type)
        for script in scripts:
            if self._scripts.setdefault(script.name.lower(), script) is script:
                self._learn(script)

    def declarations(self) -> Declarations:
        properties: dict[int, Declaration] = {}
        records: dict[str, RecordType] = {}
        classes: dict[str, RecordType] = {}
        for script in self._scripts.values():
            variables = [self._declaration(variable, script.name) for variable in script.variables]
            classes[script.name] = RecordType(script.parent, tuple(item for item in variables if item.number is None))
            for item in variables:
                if item.number is not None:
                    properties.setdefault(item.number, item)
            for structure in script.structures:
                members = tuple(self._declaration(variable, script.name) for variable in structure.variables)
                parent = self._find(structure.parent, script.name)[1]
                records.setdefault(self._find(structure.name, script.name)[1], RecordType(parent, members))
        return Declarations(tuple(properties[number] for number in sorted(properties)), self._enums, records, classes)

    def _learn(self, script: Script) -> None:
        for enum in script.enumerations:
            # A type that is declared as a bitfield stays one where its name is used without the keyword.
            key = self._add_type(script.name, enum.name, BlockKind.BITFIELD if enum.is_bitfield else BlockKind.ENUM)
            self._enums.setdefault(key, EnumType(enum.labels, enum.numbers))
        for structure in script.structures:
            self._add_type(script.name, structure.name, BlockKind.STRUCT)
        for name, value in script.constants.items():
            self._constants.setdefault(name.lower(), value)
            self._constants[f"{script.name}.{name}".lower()] = value

    def _add_type(self, owner: str, name: str, kind: BlockKind) -> str:
        key = f"{owner}.{name}" if name.lower() in self._types else name
        self._types.setdefault(name.lower(), (kind, key))
        return self._types.setdefault(f"{owner}.{name}".lower(), (kind, key))[1]

    def _keys(self, name: str, owner: str) -> Iterator[str]:
        """Where a name is looked for: in the class that it gives or else in `owner`, in the ancestors, anywhere."""
        qualifier, _, name = name.lower().rpartition(".")
        scope = qualifier.rpartition(".")[2] or owner.lower()
        for _ in range(_DEEPEST_CLASS):
            if scope not in self._scripts:
                break
            yield f"{scope}.{name}"
            scope = self._scripts[scope].parent.lower()
        yield name

    def _find_type(self, name: str, owner: str) -> tuple[BlockKind, str]:
        """What is neither an enum nor a struct is a class, which need not have a script."""
        return next((self._types[key] for key in self._keys(name, owner) if key in self._types), (BlockKind.OBJECT, ""))

    def _kind(self, type_name: TypeName, owner: str) -> tuple[BlockKind, str]:
        if type_name.is_bitfield:
            return BlockKind.BITFIELD, self._find(type_name.name, owner)[1]
        keyword = _KEYWORDS.get(type_name.name.lower())
        return (keyword, "") if keyword else self._find(type_name.name, owner)

    def _declaration(self, variable: Variable, owner: str) -> Declaration:
        kind, key = self._kind(variable.type, owner)
        element = None
        if kind is BlockKind.ARRAY and variable.type.argument:
            element, key = self._kind(variable.type.argument, owner)
        runtime = _RUNTIME in variable.modifiers
        is_numbered = (runtime or "inherited" in variable.modifiers) and 0 <= (variable.number or 0) <= _HIGHEST_NUMBER
        return Declaration(
            name=variable.name,
            kind=kind,
            type=_spelling(variable.type),
            number=variable.number if is_numbered else None,
            element=element,
            type_key=key,
            dimension=self._dimension(variable.dimension, owner),
            category=variable.category,
            description=variable.description,
            owner=owner,
            runtime=runtime,
        )

    def _dimension(self, text: str, owner: str) -> int:
        if not text:
            return 1
        enum_name, _, last = text.rpartition(".")
        if last.lower() == "enumcount":
            enum = self._enums.get(self._find(enum_name, owner)[1])
            return max(enum.numbers, default=-1) + 1 if enum else 0
        value = next((self._constants[key] for key in self._keys(text, owner) if key in self._constants), text)
        return max(whole_number(value) or 0, 0)


def _spelling(type_name: TypeName) -> str:
    return f"{type_name.name}<{_spelling(type_name.argument)}>" if type_name.argument else type_name.name
