"""Writes statements and whole bodies."""

from collections.abc import Callable
from dataclasses import replace

from .actions import Actions
from .expressions import Expressions
from .model import COLOR, COLORS, FLOAT, INT, STRING, Conduct, Scope, Variable

#: Every loop pass of a body takes from one allowance, since a loop may lengthen the list that the next one walks.
FUEL = "var fuel = 6;"
BURN = "fuel--; if (fuel < 0) break;"


class Statements:
    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.actions = Actions(expressions)
        self.schema = expressions.schema
        self.random = expressions.random

    def body(self, scope: Scope, size: int) -> str:
        scope = replace(scope, variables=list(scope.variables))
        lines = [FUEL, *(self.declaration(scope, 0) for _ in range(size // 3)), *self.sequence(scope, size, 2)]
        if scope.conduct == Conduct.ACTS:
            # A local that is left out has its last use earlier, where it may be moved.
            shown = [f"{{{local.name}}}" for local in scope.variables if self.random.random() < 0.6]
            lines.append(f'print("{" ".join(shown)}");')
        if scope.result:
            lines.append(f"return {self.expressions.of(scope.result, scope)};")
        return "{\n" + "\n".join(lines) + "\n}"

    def sequence(self, scope: Scope, size: int, depth: int) -> list[str]:
        makers: list[Callable[[Scope, int], str | None]] = [self.declaration, self.change, self.change, self.change]
        if depth > 0:
            makers += [self.branch, self.loop, self.random.choice([self.loop, self.switch])]
        if depth < 2:
            makers.append(self.jump)
        if scope.conduct == Conduct.ACTS:
            makers += [lambda inside, _: self.actions.any(inside)] * 6
        return [self.random.choice(makers)(scope, depth - 1) or "" for _ in range(self.random.randint(1, size))]

    def block(self, scope: Scope, depth: int, start: str = "") -> str:
        return "\n".join(["{", start, *self.sequence(replace(scope, variables=list(scope.variables)), 3, depth), "}"])

    def declaration(self, scope: Scope, _: int) -> str:
        local = Variable(self.schema.name("v"), self.expressions.usable_type(scope))
        value = self.expressions.of(local.type, scope)
        scope.variables.append(local)
        return self.random.choice([f"var {local.name} = {value};"] * 3 +
                                  [f"{local.type} {local.name} = {value};", f"{local.type} {local.name};"])

    def change(self, scope: Scope, _: int) -> str | None:
        """Changes a local, or a part of one, in place."""
        writable = [local for local in scope.variables if local.writable]
        if not writable:
            return None
        local = self.random.choice(writable)
        path, found, guards = self.expressions.descend(local.name, local.type, scope)
        patterns = ["@ = <T>;", "@ = <T>;", "@ = <boolean> ? @ : <T>;"]
        patterns += {INT: ["@ += <int>;", "@ -= <int>;", "@++;", "@--;", "@ ^= <int>;", "@ %= 7;", "@ *= 2;"],
                     FLOAT: ["@ += <float>;", "@ /= 2;"],
                     STRING: ["@ += <cut string>;", "@ = @ + <cut string>;", '@ = "{@}{<int>}";']}.get(found, [])
        if found.kind == "list":
            patterns += ["@.push(<I>);", "@.push(<I>);", "@.insert(0, <I>);", "@ += [<I>];", "@ = @ + <cut T>;",
                         "@ = [<I>] + @;", "if (@.size() < 5) @ += @;", "if (@.size() > 1) @.pop();", "@.clear();"]
        if found.kind == "map":
            key = self.expressions.key(found.key, scope, 1)
            patterns += [f"@[{key}] = <I>;", f"@.erase({key});", "if (<boolean>) @.clear();"]
        code = self.expressions.fill(self.random.choice(patterns), scope, 2, found).replace("@", path)
        return f"if ({' && '.join(guards)}) {{ {code} }}" if guards else code

    def branch(self, scope: Scope, depth: int) -> str:
        code = self.expressions.fill("if (<boolean>) ", scope) + self.block(scope, depth)
        return code + " else " + self.block(scope, depth) if self.random.random() < 0.5 else code

    def switch(self, scope: Scope, depth: int) -> str:
        subject, labels = self.random.choice([(COLOR, COLORS), (INT, ["0", "1, 2", "-1"]), (STRING, ['"a"', '""'])])
        heads = [f"case {label}" for label in labels] + (["default"] if subject != COLOR else [])
        cases = " ".join(f"{head}: {self.block(scope, min(depth, 0))}" for head in heads)
        return f"switch ({self.expressions.of(subject, scope)}) {{ {cases} }}"

    def loop(self, scope: Scope, depth: int) -> str:
        inner = replace(scope, in_loop=True)
        kind = self.random.choice(["in", "in", "in", "while", "counting"])
        if kind == "in":
            head, inner = self.expressions.iteration(inner, 1)
            return f"for ({head}) {self.block(inner, depth, BURN)}"
        if kind == "while":
            return self.expressions.fill("while (<boolean>) ", scope) + self.block(inner, depth, BURN)
        name = self.schema.name("i")
        inner.variables = [*scope.variables, Variable(name, INT)]
        return f"for (var {name} = 0; {name} < 3; {name}++) {self.block(inner, depth, BURN)}"

    def jump(self, scope: Scope, _: int) -> str | None:
        jumps = ["break;", "continue;"] if scope.in_loop else []
        jumps += ["return <T>;"] if scope.result else []
        if not jumps:
            return None
        return self.expressions.fill("if (<boolean>) " + self.random.choice(jumps), scope, 1, scope.result or INT)
