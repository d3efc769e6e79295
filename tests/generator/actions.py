"""Writes the statements that change the game."""

from collections.abc import Callable

from .expressions import Expressions
from .forms import ACTIONS
from .model import FLOAT, INT, LAMP, STRING, UNIT, WORLD, Scope, Type


class Actions:
    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.schema = expressions.schema
        self.random = expressions.random

    def any(self, scope: Scope) -> str:
        optional = {"new": self.creation, "destroy": self.destruction, "families": self.adoption, "events": self.event}
        makers: list[Callable[[Scope], str]] = [self.library_call, self.call, *[self.write] * 8]
        makers += [maker for feature, maker in optional.items() if feature in self.schema.features]
        if scope.extras and self.random.random() < 0.2:
            return self.expressions.fill(self.random.choice(scope.extras), scope, 1)
        return self.random.choice(makers)(scope)

    def library_call(self, scope: Scope) -> str:
        return self.expressions.fill(self.random.choice(ACTIONS), scope)

    def call(self, scope: Scope) -> str:
        function = self.random.choice([*self.schema.functions, *self.schema.methods])
        return f"print({self.expressions.call(function.result, scope, 1) or self.expressions.of(INT, scope)});"

    def holder(self, scope: Scope) -> tuple[str, Type]:
        """An object to write to: often one that many actors share."""
        holders = [("world", WORLD)] + [(name, found) for name, found in self.expressions.names(scope)
                                        if found in self.schema.attributes]
        holders += [("self", scope.self_type)] * 4 if scope.self_type else []
        holders += [("lamp", LAMP)] if scope.self_type in self.schema.units else []
        return self.random.choice(holders)

    def write(self, scope: Scope) -> str:
        holder, owner = self.holder(scope)
        attribute = self.random.choice([each for each in self.schema.attributes_of(owner) if each.writable])
        whole = attribute.name if holder == "self" else f"{holder}.{attribute.name}"
        guards = [] if holder in ("self", "world") else [f"{holder} != null"]
        path, found, inner_guards = self.expressions.descend(whole, attribute.type, scope)
        guards += inner_guards
        patterns = self.write_patterns(found, scope)
        if path == whole and found.kind in ("ref", "list", "map") and "immediate" in self.schema.features:
            patterns += ["@ = <T>;"] * 2 + (["@ = @ + [<I>];"] if found.kind == "list" else [])
        if "pending" in self.schema.features and not inner_guards and self.random.random() < 0.3:
            patterns = [pattern + " print(pending(@));" for pattern in patterns]
        code = self.expressions.fill(self.random.choice(patterns), scope, 1, found).replace("@", path)
        return f"if ({' && '.join(guards)}) {{ {code} }}" if guards else code

    def write_patterns(self, found: Type, scope: Scope) -> list[str]:
        if found in (INT, FLOAT):
            amount = "<int> % 50" if found == INT else "Math::sin(<float>)"
            return ["set @ to <T>;", f"inc @ by {amount};", f"inc @ by {amount};", f"dec @ by {amount};",
                    "inc @ to <T>;", "dec @ to <T>;"]
        if found.kind == "list":
            return ["set @ to <cut T> + [<I>];", "if (@.size() < 6) add <I> to @;", "if (@.size() < 6) add <I> to @;",
                    "remove <I> from @;", "if (@.size() > 0) remove @.last() from @;"]
        if found.kind == "map":
            return ["set @ to <T>;", f"remove {self.expressions.key(found.key, scope, 0)} from @;"]
        return ["set @ to <cut T>;" if found == STRING else "set @ to <T>;"]

    def new_unit(self, scope: Scope) -> str:
        made = self.random.choice(self.schema.units)
        values = ["owner: Random::pick(all(Player))"] if self.random.random() < 0.8 else []
        values += [self.expressions.fill("parent: <Unit>", scope, 0)] if "families" in self.schema.features else []
        values.append(self.expressions.initial_values(self.schema.attributes_of(made), scope, 1))
        return f"new {made} {{ {', '.join(values)} }}"

    def creation(self, scope: Scope) -> str:
        name = self.schema.name("made")
        attribute = self.schema.attributes[UNIT][0]
        value = self.expressions.of(attribute.type, scope, 1)
        return (f"if (all(Unit).size() < 8 && Random::chance(0.3)) {{ var {name} = {self.new_unit(scope)}; "
                f"print({name}.speed); set {name}.{attribute.name} to {value}; }}")

    def destruction(self, scope: Scope) -> str:
        # The first unit stays, to stand in for null.
        name = self.schema.name("doomed")
        return (f"{{ Unit {name} = {self.expressions.of(UNIT, scope, 1)}; "
                f"if ({name} != world.first && Random::chance(0.2)) destroy {name}; }}")

    def adoption(self, scope: Scope) -> str:
        name = self.schema.name("child")
        change = self.random.choice(["parent to <Unit>", "parent to <object>", "owner to <Player>"])
        return self.expressions.fill(
            f"{{ Unit {name} = <Unit>; if ({name} != null && {name} != world.first) set {name}.{change}; }}", scope, 1)

    def event(self, scope: Scope) -> str:
        name, parameters = self.random.choice(list(self.schema.events.items()))
        reaches = ["", " to <Unit>"] + ([" range Player", " range Fort", " range Local"] if scope.self_type else [])
        reach = self.expressions.fill(self.random.choice(reaches), scope, 0)
        return f"emit {name}({self.expressions.arguments(parameters, scope, 1)}){reach};"
