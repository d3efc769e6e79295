"""Writes the members of classes and states."""

from collections.abc import Callable

from .forms import FAULTS
from .model import (BOOLEAN, COLOR, FLOAT, INT, STRING, UNIT, Conduct, Function, Rank, Scope, Type, Variable,
                    declared, list_of)
from .schema import STATS
from .statements import Statements

STEPS = ["MOVE", "FIGHT.aim", "FIGHT.hit"]
#: Every class that takes orders has commands of these names and parameters, and of these steps.
COMMANDS = {
    "go": ((Variable("amount", INT), Variable("color", COLOR)), "MOVE"),
    "hit": ((Variable("victim", UNIT), Variable("share", FLOAT), Variable("words", STRING)), "FIGHT.hit"),
    "plan": ((Variable("words", STRING), Variable("stops", list_of(INT))), "MOVE"),
    "react": ((Variable("amount", INT), Variable("eager", BOOLEAN)), "priority"),
}


class Members:
    def __init__(self, statements: Statements) -> None:
        self.statements = statements
        self.expressions = statements.expressions
        self.schema = statements.schema
        self.random = statements.random

    def attribute(self, attribute: Variable) -> str:
        access = self.random.choice(["", "", "public ", "hidden "])
        if access == "public " and "knowledge" in self.schema.features:
            access += self.random.choice(["", "remembered ", "unlisted ", "when (viewer.id != 2) remembered "])
        if self.schema.holds_objects(attribute.type) or self.random.random() < 0.3:
            return f"{access}{attribute.type} {attribute.name};"
        default = self.expressions.of(attribute.type, Scope(Conduct.CONSTANT), 1)
        return f"{access}{attribute.type} {attribute.name} = {default};"

    def function(self, function: Function, owner: Type | None = None, calls: bool = False) -> str:
        scope = Scope(function.conduct, owner, list(function.parameters), Rank.STORED, calls, function.result)
        return f"{function.heading} {self.statements.body(scope, 4)}"

    def some(self, owner: Type, most: int, extras: tuple[str, ...] = (), derived: bool = False) -> str:
        """Members that may stand in a class or in a state."""
        makers: list[Callable[[], str]] = [lambda: self.handler(owner, extras)] * 3
        makers.append(lambda: f"{self.random.choice(['enter', 'exit'])} {self.reaction(owner, (), extras)}")
        if "events" in self.schema.features:
            makers.append(lambda: self.listener(owner, extras))
        if "states" in self.schema.features:
            makers.append(lambda: f"when ({self.condition(owner)}) {self.reaction(owner, (), extras)}")
        if "effects" in self.schema.features:
            makers += [lambda: self.effect(owner, derived)] * 2
        return "\n".join(self.random.choice(makers)() for _ in range(self.random.randint(1, most)))

    def handler(self, owner: Type, extras: tuple[str, ...]) -> str:
        if "votes" in self.schema.features:
            extras += ("if (Game::round() < 3) vote again;", "vote follow;", "if (<boolean>) vote done;")
        body = self.statements.body(Scope(Conduct.ACTS, owner, extras=extras), self.random.choice([1, 3, 6]))
        return f"{self.schema.name('h')}() handles {self.random.choice(STEPS)} {body}"

    def reaction(self, owner: Type, parameters: tuple[Variable, ...], extras: tuple[str, ...]) -> str:
        """Reactions set each other off, so each object has only a few in a turn."""
        body = self.statements.body(Scope(Conduct.ACTS, owner, list(parameters), extras=extras), 2)
        return f'{{ print("{self.schema.name("r")} {{self}}"); if (reactions < 3) {{ inc reactions by 1; {body} }} }}'

    def condition(self, owner: Type, parameters: tuple[Variable, ...] = ()) -> str:
        readable = [Variable(parameter.name, parameter.type, False) for parameter in parameters]
        return self.expressions.of(BOOLEAN, Scope(Conduct.PURE, owner, readable, Rank.FIRST_STAT))

    def listener(self, owner: Type, extras: tuple[str, ...]) -> str:
        name, parameters = self.random.choice(list(self.schema.events.items()))
        condition = f" when ({self.condition(owner, parameters)})" if self.random.random() < 0.4 else ""
        marks = self.random.choice(["", "", "", " instead", " survives", " instead survives"])
        if "instead" in marks:
            extras += (f"emit {name}({', '.join(parameter.name for parameter in parameters)});",)
        return f"on {name}({declared(parameters)}){condition}{marks} {self.reaction(owner, parameters, extras)}"

    def effect(self, owner: Type, derived: bool) -> str:
        stat = STATS[-1] if derived else self.random.choice(STATS)
        reaches = ["range World", "range Player", "range Fort"]
        reaches += ["", "to buddy"] if owner in (UNIT, *self.schema.units) else []
        reach = self.random.choice(reaches)
        survives = reach.startswith("range") and self.random.random() < 0.3
        scope = Scope(Conduct.PURE, None if survives else owner, [Variable("target", UNIT, False)], Rank(stat.rank - 1))
        amount = self.random.choice(["= <int> % 20", "+= <int> % 20", "-= <int> % 20", "+= 2", "+= 50 percent"])
        layer = self.random.choice(["", "", "", "layer -1", "layer 2"])
        pattern = f"{'= <boolean>' if stat.type == BOOLEAN else amount} {layer} {reach}"
        if self.random.random() < 0.2:
            each = f"for (hue in all(Color).slice(0, {self.random.randint(0, 3)}))"
            return f"effect Unit.tints[hue] {self.expressions.fill(f'{amount} {layer} {reach}', scope, 1)} {each};"
        pattern += " when (<boolean>)" if self.random.random() < 0.5 else ""
        return f"effect Unit.{stat.name} {self.expressions.fill(pattern, scope, 1)}{' survives' if survives else ''};"

    def states(self, owner: Type) -> str:
        return f"""
            initial state Idle {{ {self.some(owner, 2, ("goto Busy;",))}
              wake() handles MOVE {{ if (Random::chance(0.5)) goto Busy; }} }}
            state Busy {{ {self.some(owner, 1, ("goto Idle;",))}
              string label() {{ return "busy {{id}}"; }}
              {self.random.choice(["initial ", ""])}state Deep {{ {self.some(owner, 1, ("goto Idle;",))} }} }}
            state Alert when ({self.condition(owner)}) {{ {self.some(owner, 2, derived=True)} }}"""

    def commands(self, owner: Type) -> str:
        extras = ("Game::reply(owner, Game::orderLine(), <string>);",)
        faults = tuple(FAULTS) if "faults" in self.schema.features else ()
        lines = []
        for name, (parameters, step) in COMMANDS.items():
            if step != "priority" or "priority" in self.schema.features:
                scope = Scope(Conduct.ACTS, owner, list(parameters), extras=extras + faults)
                last = self.expressions.fill(self.random.choice(faults), scope, 1) if faults else ""
                lines.append(f"command {name}({self.restricted(owner, parameters)} handles {step} "
                             f"{{ {self.statements.body(scope, 3)} {last} }}")
        return "\n".join([*lines, self.question(owner)])

    def restricted(self, owner: Type, parameters: tuple[Variable, ...]) -> str:
        """Parameters and their closing bracket, sometimes with domains and a guard."""
        domains = {INT: " in 0..8", COLOR: " in [Color::Red, Color::Green]", UNIT: " in all(Unit)",
                   STRING: ' in ["for {who}" for who in ["bo", "cy"]] + ["Words"]', list_of(INT): " in [1, 2, 2, 3]"}
        listed = ", ".join(f"{each.type} {each.name}{domains.get(each.type, '') if self.random.random() < 0.4 else ''}"
                           for each in parameters)
        return f"{listed}){f' when ({self.condition(owner)})' if self.random.random() < 0.2 else ''}"

    def question(self, owner: Type) -> str:
        """The first player may make the turn wait, but the last is a bot."""
        name = self.schema.name("q")
        given = (Variable("filled", INT), Variable("eager", BOOLEAN))
        body = self.statements.body(Scope(Conduct.ACTS, owner, list(given)), 2)
        asked = self.random.choice(["first", "last"]) if "asking" in self.schema.features else "last"
        asking = f"ask all(Player).{asked}() to {name}(Game::turn());"
        return (f"command {name}({declared(given)}, Unit[] some in all(Unit) count 0 to 2) handles question "
                f'{{ print("{name} {{eager}} {{some}}"); {body} }}\n'
                f"{name}Asked() handles END {{ if (Random::chance(0.3)) {asking} }}")
