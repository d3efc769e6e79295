"""Writes an expression of a given type."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from .forms import FORMS
from .model import (BOOLEAN, COLOR, COLORS, FLOAT, INT, LAMP, OBJECT, ORDERED, PLAYER, STRING, UNIT, WORLD, Conduct,
                    Function, Scope, Type, Variable, list_of, map_of, ref_to)
from .schema import Schema

HOLE = re.compile(r"<(cut |some |=)?([A-Za-z]+)(\[\])?>")
LITERALS = {
    INT: ["0", "1", "2", "3", "5", "(-1)", "(-8)", "64", "0xff", "1_000"],
    FLOAT: ["0.0", "0.1", "1.5", "(-2.5)", "1e2"],
    BOOLEAN: ["true", "false"],
    STRING: ['""', '"a"', '"banana"', '" Añ\\u{e9} "', '"x\\{y\\}"', '"a longer piece of text"'],
    COLOR: COLORS,
}


class Expressions:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.random = schema.random

    def of(self, wanted: Type, scope: Scope, depth: int = 2) -> str:
        if depth <= 0 or self.random.random() < 0.2:
            return self.leaf(wanted, scope)
        makers: list[Callable[[Type, Scope, int], str | None]] = [
            self.form, self.form, self.form, self.literal, self.part, self.part, self.call, self.taken,
            self.comprehension, self.foreign_attribute, self.rule_reading]
        while (code := self.random.choice(makers)(wanted, scope, depth - 1)) is None:
            pass
        return code

    def fill(self, pattern: str, scope: Scope, depth: int = 2, wanted: Type = INT) -> str:
        """Fills the holes of a pattern; `forms` explains them."""
        any_type = self.usable_type(scope)
        maps = [known for known in self.schema.types if known.kind == "map" and self.usable(known, scope)]
        named = {"T": wanted, "I": wanted.item if wanted.parts else wanted, "A": any_type,
                 "O": self.random.choice(ORDERED), "M": self.random.choice(maps or [map_of(INT, INT)]),
                 **{known.name: known for known in LITERALS}}

        def filling(hole: re.Match[str]) -> str:
            value = named.get(hole[2]) or ref_to(hole[2])
            value = list_of(value) if hole[3] else value
            if hole[1] == "=":
                return value.name
            code = self.of(value, scope, depth)
            if hole[1] == "some ":
                return f"({code} + [{self.of(value.item, scope, depth)}])"
            return self.schema.cut(value, code) if hole[1] else code
        return HOLE.sub(filling, pattern)

    def usable(self, value: Type, scope: Scope) -> bool:
        return scope.conduct > Conduct.CONSTANT or not self.schema.holds_objects(value)

    def usable_type(self, scope: Scope) -> Type:
        nearby = [variable.type for variable in scope.variables[-4:]]
        return self.random.choice([known for known in self.schema.types + nearby * 2 if self.usable(known, scope)])

    def readable(self, owner: Type, scope: Scope) -> list[Variable]:
        return [attribute for attribute in self.schema.attributes_of(owner) if attribute.rank <= scope.rank]

    def names(self, scope: Scope) -> Iterator[tuple[str, Type]]:
        """What can be read without a test. Locals come thrice, as they are what the optimiser moves and borrows."""
        for variable in scope.variables * 3 + self.schema.constants:
            yield variable.name, variable.type
        if scope.conduct == Conduct.CONSTANT:
            return
        for attribute in self.readable(WORLD, scope):
            yield f"world.{attribute.name}", attribute.type
        if scope.self_type:
            yield from [("self", scope.self_type), ("id", INT), ("owner", PLAYER), ("parent", OBJECT)]
            for attribute in self.readable(scope.self_type, scope):
                yield attribute.name, attribute.type

    def leaf(self, wanted: Type, scope: Scope) -> str:
        names = [name for name, found in self.names(scope) if found == wanted]
        if names and self.random.random() < 0.85:
            return self.random.choice(names)
        return self.literal(wanted, scope, 0)

    def key(self, wanted: Type, scope: Scope, depth: int) -> str:
        """A map's key is never null, and is one of few, so that writes meet."""
        if wanted.kind == "ref":
            return f"orFirst({self.of(wanted, scope, depth)})"
        return f"({self.of(INT, scope, depth)} & 3)" if wanted == INT else self.of(wanted, scope, depth)

    def literal(self, wanted: Type, scope: Scope, depth: int) -> str:
        if wanted in LITERALS:
            return self.random.choice(LITERALS[wanted])
        if wanted.kind == "struct":
            return f"{wanted} {{ {self.initial_values(self.schema.structs[wanted], scope, depth)} }}"
        count = self.random.choice([0, 1, 1, 2, 2, 3])
        if count == 0:
            return self.schema.zero(wanted)
        if wanted.kind == "ref":
            source = UNIT if wanted == OBJECT else wanted
            body = (f"(int n) {{ var found = all({source}); "
                    "return found.isEmpty() ? null : found[Math::floorMod(n, found.size())]; }")
            return f"{self.schema.helper('nth', wanted, body)}({self.leaf(INT, scope)})"
        items = [self.of(wanted.item, scope, depth) for _ in range(count)]
        if wanted.kind == "map":
            items = [f"{self.key(wanted.key, scope, 0)}: {item}" for item in items]
        return f"[{', '.join(items)}]"

    def initial_values(self, fields: list[Variable], scope: Scope, depth: int) -> str:
        chosen = self.random.sample(fields, self.random.randint(0, min(3, len(fields))))
        return ", ".join(f"{part.name}: {self.of(part.type, scope, depth)}" for part in chosen if part.writable)

    def form(self, wanted: Type, scope: Scope, depth: int) -> str:
        patterns = [pattern for conduct, forms in FORMS.items() if conduct <= scope.conduct
                    for group in dict.fromkeys(["*", wanted.kind, wanted.name]) for pattern in forms.get(group, [])]
        return self.fill(self.random.choice(patterns), scope, depth, wanted)

    def step_into(self, path: str, whole: Type, scope: Scope, depth: int) -> tuple[str, Type, list[str]]:
        """A part of a list, map or struct, its type, and what must hold for it to be there."""
        if whole.kind == "struct":
            part = self.random.choice(self.schema.structs[whole])
            return f"{path}.{part.name}", part.type, []
        if whole.kind == "map":
            return f"{path}[{self.key(whole.key, scope, depth)}]", whole.item, []
        index = self.random.choice(["0", f"{path}.size() - 1",
                                    f"Math::floorMod({self.of(INT, scope, depth)}, {path}.size())"])
        return f"{path}[{index}]", whole.item, [f"{path}.size() > 0"]

    def descend(self, path: str, found: Type, scope: Scope, wanted: Type | None = None) -> tuple[str, Type, list[str]]:
        """Goes down to a part of the wanted type, or else a random way. Indexes give the same value each time."""
        guards: list[str] = []
        steady = replace(scope, conduct=min(scope.conduct, Conduct.PURE))
        while found.kind in ("list", "map", "struct") and (found != wanted if wanted else self.random.random() < 0.6):
            path, found, more = self.step_into(path, found, steady, 0)
            guards += more
        return path, found, guards

    def part(self, wanted: Type, scope: Scope, depth: int) -> str | None:
        wholes = [(name, found) for name, found in self.names(scope) if found != wanted]
        wholes = [(name, found) for name, found in wholes if found.kind in ("list", "map", "struct")]
        for name, whole in self.random.sample(wholes, min(4, len(wholes))):
            if whole.kind == "map" and wanted.kind == "list" and wanted.item in whole.parts:
                return f"{self.of(whole, scope, depth)}.{'keys' if wanted.item == whole.key else 'values'}()"
            if whole.kind == "map" and wanted == BOOLEAN:
                return f"{self.of(whole, scope, depth)}.contains({self.of(whole.key, scope, depth)})"
            path, found, guards = self.descend(name, whole, scope, wanted)
            if found == wanted and guards:
                return f"({' && '.join(guards)} ? {path} : {self.of(wanted, scope, depth)})"
            if found == wanted:
                return self.of(whole, scope, depth) + path.removeprefix(name)
        return None

    def arguments(self, parameters: tuple[Variable, ...], scope: Scope, depth: int) -> str:
        return ", ".join(self.of(parameter.type, scope, depth) for parameter in parameters)

    def call(self, wanted: Type, scope: Scope, depth: int) -> str | None:
        def fits(function: Function) -> bool:
            return scope.calls and function.result == wanted and function.conduct <= scope.conduct
        callees = [(function.name, function) for function in self.schema.functions if fits(function)]
        callees += [(f"orFirst({self.leaf(UNIT, scope)}).{method.name}", method)
                    for method in self.schema.methods if fits(method)]
        if not callees:
            return None
        name, function = self.random.choice(callees)
        return f"{name}({self.arguments(function.parameters, scope, depth)})"

    def taken(self, wanted: Type, scope: Scope, depth: int) -> str | None:
        """Changes a local in the middle of an expression, which may already have read it."""
        lists = [local.name for local in scope.variables if local.writable and local.type == list_of(wanted)]
        if not lists:
            return None
        name, method = self.random.choice(lists), self.random.choice(["pop()", "removeAt(0)"])
        return f"({name}.size() > 1 ? {name}.{method} : {self.of(wanted, scope, depth)})"

    def iteration(self, scope: Scope, depth: int) -> tuple[str, Scope]:
        """What follows `for`, and the scope inside."""
        first, second = self.schema.name("i"), self.schema.name("i")
        source = self.usable_type(scope)
        if source.kind == "map":
            names = [Variable(first, source.key, False), Variable(second, source.item, False)]
            head = f"{first}, {second} in {self.of(source, scope, depth)}"
        elif source == INT:
            names = [Variable(first, INT, False)]
            head = f"{first} in {self.random.randint(-1, 1)}..({self.of(INT, scope, depth)} & 3)"
        else:
            source = source if source.kind == "list" else list_of(source)
            names = [Variable(first, source.item, False)]
            head = f"{first} in {self.of(source, scope, depth)}"
        return head, replace(scope, variables=scope.variables + names)

    def comprehension(self, wanted: Type, scope: Scope, depth: int) -> str | None:
        if wanted.kind != "list":
            return None
        head, inner = self.iteration(scope, depth)
        inner.calls = False
        tail = "".join(clause for clause in (" if <boolean>", " order by <O>") if self.random.random() < 0.4)
        return f"[{self.of(wanted.item, inner, depth)} for {head}{self.fill(tail, inner, depth)}]"

    def foreign_attribute(self, wanted: Type, scope: Scope, depth: int) -> str | None:
        if scope.conduct == Conduct.CONSTANT:
            return None
        paths = [(name, attribute.name) for name, owner in self.names(scope) if owner.kind == "ref"
                 for attribute in self.readable(owner, scope) if attribute.type == wanted]
        if scope.self_type in self.schema.units:
            paths += [("lamp", attribute.name) for attribute in self.readable(LAMP, scope) if attribute.type == wanted]
            paths += [("enclosing(Fort)", attribute.name) for attribute in self.readable(UNIT, scope)
                      if attribute.type == wanted]
        if not paths:
            return None
        holder, name = self.random.choice(paths)
        return f"({holder} != null ? {holder}.{name} : {self.of(wanted, scope, depth)})"

    def rule_reading(self, wanted: Type, scope: Scope, depth: int) -> str | None:
        if scope.conduct < Conduct.ACTS or not scope.self_type:
            return None
        choices = []
        if "pending" in self.schema.features:
            for attribute in self.schema.attributes_of(scope.self_type):
                path, found, guards = self.descend(attribute.name, attribute.type, scope, wanted)
                choices += [f"pending({path})"] if found == wanted and attribute.writable and not guards else []
        if scope.self_type in (UNIT, *self.schema.units):
            choices += {INT: ["base(power)", "effects(self.speed).size()"],
                        STRING: ['"{effects(self, World | Local)}"']}.get(wanted, [])
        return self.random.choice(choices) if choices else None
