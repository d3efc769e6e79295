"""Puts a whole world together, with orders to play it by."""

from dataclasses import dataclass
from random import Random

from .expressions import Expressions
from .members import Members
from .model import INT, PLAYER, UNIT, WORLD, Conduct, Rank, Scope, Type, Variable, declared
from .schema import Schema
from .statements import Statements

HUMAN = "ann"
BOTS = ["bo", "cy"]
TURNS = 3

BOT = """string[] botOrders() {
  var lines = ["{u.id}: hit {Random::pick(all(Unit)).id} 0.5 for {name}" for u in all(Ship) if u.owner == self];
  lines += ["{u.id}: go {Random::between(0, 9)} Green" for u in all(Ship) if u.owner == self];
  lines += ["go {Random::between(0, 9)} Blue", "go 1 Red", "plan Words 1 2", "plan words 2 2 3"];
  if (Game::priorityPlayer() == null) return Random::shuffled(lines);
  return Random::chance(0.3) ? ["react {Random::between(0, 9)} yes"] : [];
}"""

#: What `Player` has with each of these features.
HOOKS = {
    "knowledge": """view Section[] report() {
      return [Section { heading: "Units", lines: ["{u} {u.power} {lastSeen(u)} {known(u.speed)}" for u in all(Unit)] }];
    }
    spy() handles END { Game::show(self, Random::pick(all(Unit))); Game::renumber(all(Unit).last()); }""",
    "notation": """OrderLine[] rewriteOrders(string[] lines) {
      return [OrderLine { line: n, text: lines[n].replace("flagship", "new 1") } for n in 0..lines.size()];
    }
    christen() handles MOVE { Game::alias(self, "new 1", world.first); print(Game::missedTurns(self)); }""",
    "strategies": """boolean botMay(string name) { return name != "react" || Game::round() == 1; }
    float botScore() { return world.first.power % 7 / 7.0; }
    void botImagine() { set world.first.buddy to Random::pick(all(Unit)); }""",
}


@dataclass(frozen=True)
class Program:
    #: By path within the world's folder.
    files: dict[str, str]
    #: Those of `HUMAN`, for each run.
    orders: list[str]
    #: By bot.
    strategies: dict[str, str]
    options: dict[str, int]


def generate(seed: int) -> Program:
    schema = Schema(Random(seed))
    members = Members(Statements(Expressions(schema)))
    parts = [*top_level(members), *(class_text(owner, members) for owner in schema.attributes)]
    parts += [declaration for _, declaration in schema.helpers.values()]
    priority = "priority" in schema.features
    phases = f"MOVE\nFIGHT.aim{' priority' if priority else ''}\nFIGHT.hit\nEND\n"
    strategy = schema.random.choice(["random", "search:4"]) if "strategies" in schema.features else "world"
    return Program({"0.phases": phases, "main.pbml": "\n".join(parts) + "\n"},
                   [orders(schema.random, schema.features) for _ in range(TURNS)],
                   {**dict.fromkeys(BOTS, "world"), BOTS[-1]: strategy}, {"SIZE": schema.random.randint(1, 9)})


def top_level(members: Members) -> list[str]:
    schema = members.schema
    parts = ["enum Color { Red, Green, Blue }", "Unit orFirst(Unit unit) { return unit == null ? world.first : unit; }"]
    parts.append("option int SIZE from 1 to 9 = 3;")
    schema.constants.append(Variable("SIZE", INT, writable=False))
    for struct, fields in schema.structs.items():
        parts.append(f"struct {struct} {{ {' '.join(f'{part.type} {part.name};' for part in fields)} }}")
    parts += [f"event {name}({declared(parameters)});" for name, parameters in schema.events.items()]
    for constant in schema.variables("K", 1, 3):
        if not schema.holds_objects(constant.type):
            value = members.expressions.of(constant.type, Scope(Conduct.CONSTANT))
            parts.append(f"const {constant.type} {constant.name} = {value};")
            schema.constants.append(Variable(constant.name, constant.type, writable=False))
    for index, conduct in enumerate([Conduct.PURE, Conduct.PURE, Conduct.DRAWS, Conduct.ACTS]):
        function = schema.signature("f", conduct)
        parts.append(members.function(function, calls=index % 2 == 1))
        schema.functions.append(function)
    return parts


def class_text(owner: Type, members: Members) -> str:
    schema = members.schema
    own = [each for each in schema.attributes[owner] if each.rank == Rank.STORED and each.name.islower()]
    shown = " ".join(f"{{{attribute.name}}}" for attribute in schema.attributes_of(owner))
    lines = [*map(members.attribute, own), set_up(members) if owner == WORLD else "", members.some(owner, 3)]
    if owner != UNIT:
        lines.append(f'show() handles END {{ print("{{self}} {{owner}} {shown}"); set reactions to 0; }}')
    if owner not in schema.units:
        lines.append("int reactions;")
    heading = f"class {owner}"
    if owner == PLAYER:
        lines += [members.commands(owner), BOT, *(HOOKS.get(feature, "") for feature in schema.features)]
    elif owner == UNIT:
        heading = "behavior Unit"
        lines += ["public stat power = 2; stat boolean flying; stat speed; Unit buddy; device Lamp lamp;",
                  'stat map<Color, int> tints; glow() handles END { print("{tints[Color::Red]} {tints}"); }',
                  "befriend() handles MOVE { set buddy to Random::pick(all(Unit)); }",
                  'string label() { return "unit {id}"; }', *(members.function(each, owner) for each in schema.methods)]
    elif owner in schema.units:
        heading += " implements Unit"
        lines.append(members.function(schema.random.choice(schema.methods), owner))
        lines += [members.commands(owner)] if owner.name == "Ship" else []
        lines += [members.states(owner)] if "states" in schema.features else []
    return heading + " {\n" + "\n".join(lines) + "\n}"


def set_up(members: Members) -> str:
    scope = Scope(Conduct.ACTS, WORLD)
    units = [members.statements.actions.new_unit(scope) + ";" for _ in range(members.random.randint(2, 5))]
    hidden = "hidden id;" if "knowledge" in members.schema.features and members.random.random() < 0.3 else ""
    return hidden + "Unit first;\nenter { first = new Ship { owner: all(Player)[0] };\n" + "\n".join(units) + "\n}"


def orders(random: Random, features: list[str]) -> str:
    first_ship = len(BOTS) + 2
    lines = [f"{first_ship}: go {random.randint(0, 9)} red", f"hit {first_ship} 1.5 for a word", "go 2 blue",
             f"{first_ship}: hit {random.randint(4, 12)} 2 Words", f"repeat {first_ship}: go 3 green", "cancel all",
             "flagship: hit flagship 1 itself"]
    lines = random.sample(lines, random.randint(0, 4))
    lines += ["no answer"] * random.choice([1, 4, 4] if "asking" in features else [0])
    if "priority" in features:
        lines += [*["react 4 no"] * random.randint(0, 2), "pass until END" if random.random() < 0.9 else "pass"]
    return "".join(line + "\n" for line in lines)
