"""What the generator knows of the program that it is writing."""

from dataclasses import dataclass, field
from enum import IntEnum


@dataclass(frozen=True)
class Type:
    #: int, float, boolean, string, enum, struct, list, map or ref.
    kind: str
    name: str
    #: A list's item; a map's key and value.
    parts: tuple["Type", ...] = ()

    def __str__(self) -> str:
        return self.name

    @property
    def item(self) -> "Type":
        return self.parts[-1]

    @property
    def key(self) -> "Type":
        return self.parts[0]


def list_of(item: Type) -> Type:
    return Type("list", f"{item}[]", (item,))


def map_of(key: Type, value: Type) -> Type:
    return Type("map", f"map<{key}, {value}>", (key, value))


def ref_to(name: str) -> Type:
    return Type("ref", name)


INT, FLOAT, BOOLEAN, STRING = (Type(name, name) for name in ("int", "float", "boolean", "string"))
COLOR = Type("enum", "Color")
COLORS = ["Color::Red", "Color::Green", "Color::Blue"]
ORDERED = [INT, FLOAT, STRING, COLOR]
OBJECT, WORLD, PLAYER, UNIT, LAMP = (ref_to(name) for name in ("object", "World", "Player", "Unit", "Lamp"))


class Rank(IntEnum):
    """A computed value reads only those of lower rank, so that none needs itself and all come to rest."""

    STORED = 0
    FIRST_STAT = 1
    DERIVED_STATE = 2
    SECOND_STAT = 3


class Conduct(IntEnum):
    """What code may do; each allows those before it."""

    CONSTANT = 0
    PURE = 1
    DRAWS = 2
    ACTS = 3


@dataclass(frozen=True)
class Variable:
    """A local, a parameter, a constant, a struct's field or an attribute."""

    name: str
    type: Type
    writable: bool = True
    rank: Rank = Rank.STORED


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Variable, ...]
    result: Type
    conduct: Conduct

    @property
    def heading(self) -> str:
        return f"{self.result} {self.name}({declared(self.parameters)})"


def declared(parameters: tuple[Variable, ...]) -> str:
    return ", ".join(f"{parameter.type} {parameter.name}" for parameter in parameters)


@dataclass
class Scope:
    """Where a piece of code stands."""

    conduct: Conduct
    self_type: Type | None = None
    variables: list[Variable] = field(default_factory=list)
    #: The highest that it may read.
    rank: Rank = Rank.SECOND_STAT
    #: Whether it may call the program's own functions and methods.
    calls: bool = True
    result: Type | None = None
    in_loop: bool = False
    #: Statements that fit only here, such as a vote or a `goto`.
    extras: tuple[str, ...] = ()
