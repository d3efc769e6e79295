"""Operators and library functions, as patterns whose holes the generator fills.

`<type>` is an expression of that type. In it, T is the type that is wanted, I its item, A any type, O an ordered one
and M a map; a letter means one type throughout a pattern. `<cut type>` is short, and `<some type>` is a list that is
not empty.
"""

from .model import Conduct

CELL = "(<int> % 3, <int> % 3)"
LINKS = "[[1], [2, Math::floorMod(<int>, 3)], [Math::floorMod(<int>, 3)]]"

#: By the kind of the result, or for a list also by its name. `*` suits every type.
PURE_FORMS = {
    "*": ["(<boolean> ? <T> : <T>)", "(<boolean> ? <T> : <T>)", "<some T[]>.first()", "<some T[]>.last()",
          "<some T[]>[0]"],
    "int": [
        "(<int> + <int>)", "(<int> - <int>)", "(<int> + 1)", "(7 - <int>)", "(<int> * <int> % 1009)", "(<int> / 4)",
        "(<int> % 8)", "(<int> / -3)", "(<int> / (<int> | 1))", "(<int> % (<int> | 1))", "(<int> & <int>)",
        "(<int> ^ <int>)", "(<int> | <int>)", "((<int> << <int>) % 997)", "(<int> >> <int>)", "(-<int>)", "(~<int>)",
        "<A[]>.size()", "<A[]>.indexOf(<A>)", "<M>.size()", "<string>.size()", "<string>.indexOf(<string>)",
        '"{<int>}".toInt()', "sum(<int[]>)", "min(<some int[]>)", "max(<some int[]>)", "Math::abs(<int>)",
        "Math::min(<int>, <int>)", "Math::max(<int>, <int>)", "Math::clamp(<int>, -5, 20)", "Math::floor(<float>)",
        "Math::ceil(<float>)", "Math::round(<float>)", "Math::trunc(<float>)", "Math::floorDiv(<int>, <int> | 1)",
        "Math::floorMod(<int>, <int> | 1)", "Math::bitCount(<int>)",
        f"Grid::line(Grid::at{CELL}, Grid::at{CELL}).size()", f"Hex::distance(Hex::at{CELL}, Hex::at{CELL})"],
    "float": [
        "(<float> + <float>)", "(<float> - <int>)", "(<int> * 0.25)", "(<float> / 3)", "(-<float>)",
        "Math::clamp(<float> * <float>, -999.0, 999.0)", "sum(<float[]>)", "max(<some float[]>)",
        "Math::min(<float>, <float>)", "Math::sqrt(Math::abs(<float>))", "Math::pow(1.5, Math::sin(<float>))",
        "Math::exp(Math::cos(<float>))", "Math::log(Math::abs(<float>) + 1)", "Math::atan2(<float>, Math::PI)",
        '"{<float>}".toFloat()'],
    "boolean": [
        "(<A> == <A>)", "(<A> != <A>)", "(<O> < <O>)", "(<O> <= <O>)", "(<O> > <O>)", "(<O> >= <O>)", "(<int> < 3)",
        "(<int> % 2 == 0)", "(<int> < <float>)", "(<boolean> && <boolean>)", "(<boolean> || <boolean>)",
        "(<boolean> && <boolean> || !<boolean>)", "(!<boolean>)", "<A[]>.isEmpty()", "<A[]>.contains(<A>)",
        "<M>.isEmpty()", "<string>.isEmpty()", "<string>.contains(<string>)", "<string>.startsWith(<string>)",
        "<string>.endsWith(<string>)", "any(<boolean[]>)", "every(<boolean[]>)"],
    "string": [
        "(<string> + <cut string>)", "(<cut string> + <string>)", '"{<int>}:{<cut string>}"',
        '"{<A>}         ".slice(0, 9)', '(<A[]>.join(",") + "     ").slice(1, 5)', '<string>.replace("a", "é")',
        "<string>.trim()", "<string>.upper()", "<string>.lower()"],
    "list": [
        "(<T> + [<I>])", "([<I>] + <T>)", "(<T> + <cut T>)", "<T>.reversed()", "(<some T>).slice(0, 1)",
        "List::filled(<int> & 3, <I>)", "[<I>, <I>]"],
    "int[]": ["<T>.sorted()", f"Graph::shortestPath({LINKS}, 0, 2)"],
    "float[]": ["<T>.sorted()"],
    "string[]": ["<T>.sorted()", '<string>.split("a")'],
    "Color[]": ["<T>.sorted()", "all(Color)"],
}

GAME_FORMS = {
    "int": ["Game::turn()", "Game::round()", "Game::orderLine()", "all(Unit).size()", "world.children(Unit).size()"],
    "boolean": ["(<object> is Ship)", "(<object> is Unit)", "(<Unit> == null)", "world.has(Fort)"],
    "string": ["Game::phase()", "Game::step()"],
    "ref": ["(<object> as <=T>)"],
    "object": ["(world as object)", "(<Unit> as object)"],
    "Unit": ["(<Ship> as Unit)", "(<Fort> as Unit)"],
    "Player": ["Game::activePlayer()", "Game::priorityPlayer()"],
    "Player[]": ["Game::players()", "<T>.compact()"],
    **{f"{name}[]": [f"all({name})", "<T>.compact()"] for name in ("Unit", "Ship", "Fort")},
}

DRAWING_FORMS = {
    "*": ["Random::pick(<some T[]>)"],
    "int": ["Random::between(-3, 9)", "Random::weighted([1, <int> & 7, 2])", "Dice::roll(2, 6)"],
    "float": ["Random::fraction()"],
    "boolean": ["Random::chance(0.5)", "Game::players()[0].sees(<object>)"],
    "list": ["Random::shuffled(<T>)"],
    "int[]": ["Dice::highest(3, 6, 2)", "Share::byClaim(<int> & 15, [<int> & 7, 3, 5])"],
}

FORMS = {Conduct.CONSTANT: PURE_FORMS, Conduct.PURE: GAME_FORMS, Conduct.DRAWS: DRAWING_FORMS}

#: Statements that change the game.
ACTIONS = [
    "print(<A>);", 'print("{<A>} {<int>}");', "Game::tell(Random::pick(all(Player)), <string>);",
    'Game::tellAll("{<A>}", "news");', 'Game::record("figure", <float>);', "Game::ask(Random::pick(all(Player)));",
    "Game::setActivePlayer(Random::pick(all(Player)));", 'if (Random::chance(0.05)) Game::skipPhase("FIGHT");',
    "if (Random::chance(0.02)) Game::removePlayer(all(Player).last());",
    "if (Random::chance(0.02)) Game::end([Random::pick(all(Player))]);",
]

#: Statements that may fail with values of all kinds on the stack.
FAULTS = ['require <boolean>, "refused {<A>}";', "assert <boolean>;", "print([<A>, <A[]>[<int> & 1], <A>]);",
          'print("{<A>}{<int> / (<int> & 1)}{<A>}");', "print(<string> + <Unit>.label() + <string>);"]
