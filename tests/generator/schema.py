"""Draws a program's types, classes and signatures, before any of its code."""

import itertools
from random import Random

from .model import (BOOLEAN, COLOR, FLOAT, INT, LAMP, OBJECT, PLAYER, STRING, UNIT, WORLD, Conduct, Function, Rank,
                    Type, Variable, list_of, map_of, ref_to)

#: Each program leaves out some, since one `new` or immediate write takes a whole wave off the VM's fast paths.
FEATURES = ["immediate", "new", "destroy", "pending", "families", "events", "effects", "states", "votes", "priority",
            "faults", "asking", "knowledge", "notation", "strategies"]
STATS = [Variable("power", INT, rank=Rank.FIRST_STAT), Variable("flying", BOOLEAN, rank=Rank.FIRST_STAT),
         Variable("speed", INT, rank=Rank.SECOND_STAT)]
STATES = [Variable("Idle", BOOLEAN), Variable("Busy", BOOLEAN), Variable("Deep", BOOLEAN),
          Variable("Alert", BOOLEAN, writable=False, rank=Rank.DERIVED_STATE)]


class Schema:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.numbers = itertools.count()
        self.features = [feature for feature in FEATURES if random.random() < 0.65]
        self.units = [ref_to(name) for name in ("Ship", "Fort")]
        self.refs = [*self.units, UNIT, PLAYER, OBJECT]
        self.types = [INT, INT, FLOAT, BOOLEAN, STRING, STRING, COLOR, *random.sample(self.refs, 2), list_of(INT)]
        self.structs: dict[Type, list[Variable]] = {}
        for _ in range(random.randint(3, 7)):
            self.types.append(self.compound_type())
        self.attributes = {owner: self.variables("a", 2, 5) for owner in (WORLD, PLAYER, UNIT, LAMP, *self.units)}
        self.attributes[UNIT] += STATS
        for unit in self.units:
            self.attributes[unit] += STATES if "states" in self.features else []
        self.events = {self.name("E"): tuple(self.variables("p", 0, 2)) for _ in range(2)}
        self.constants: list[Variable] = []
        self.functions: list[Function] = []
        self.methods = [self.signature("m", conduct) for conduct in (Conduct.PURE, Conduct.ACTS)]
        #: The declarations of the functions that `helper` has named, by purpose and type.
        self.helpers: dict[tuple[str, Type], tuple[str, str]] = {}

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"

    def type(self) -> Type:
        return self.random.choice(self.types)

    def variables(self, prefix: str, least: int, most: int) -> list[Variable]:
        return [Variable(self.name(prefix), self.type()) for _ in range(self.random.randint(least, most))]

    def signature(self, prefix: str, conduct: Conduct) -> Function:
        parameters = tuple(self.variables("p", 1, 3))
        return Function(self.name(prefix), parameters, self.random.choice([self.type(), parameters[0].type]), conduct)

    def compound_type(self) -> Type:
        kind = self.random.choice(["list", "list", "map", "struct"])
        if kind == "list":
            return list_of(self.type())
        if kind == "map":
            return map_of(self.random.choice([INT, STRING, COLOR, UNIT]), self.type())
        struct = Type("struct", self.name("S"))
        self.structs[struct] = self.variables("f", 1, 3)
        return struct

    def attributes_of(self, owner: Type) -> list[Variable]:
        return self.attributes.get(owner, []) + (self.attributes[UNIT] if owner in self.units else [])

    def holds_objects(self, value: Type) -> bool:
        parts = [*value.parts, *(part.type for part in self.structs.get(value, []))]
        return value.kind == "ref" or any(self.holds_objects(part) for part in parts)

    def helper(self, purpose: str, result: Type, rest: str) -> str:
        """The name of a function, declared once for each type, whose parameters and body are `rest`."""
        if (purpose, result) not in self.helpers:
            name = self.name(purpose)
            self.helpers[purpose, result] = name, f"{result} {name}{rest}"
        return self.helpers[purpose, result][0]

    def zero(self, value: Type) -> str:
        """`[]` and `null` have a type only where one is expected; this has it anywhere."""
        return self.helper("zero", value, f"() {{ {value} none; return none; }}") + "()"

    def cut(self, value: Type, code: str) -> str:
        """The start of a list or string, so that values cannot keep doubling."""
        most = 9 if value == STRING else 4
        body = f"({value} whole) {{ return whole.size() > {most} ? whole.slice(0, {most}) : whole; }}"
        return f"{self.helper('cut', value, body)}({code})"
