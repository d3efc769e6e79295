"""HTML reports and their maps."""

import re
import xml.etree.ElementTree as Xml

from support import ProgramTest

SPACE = """
class Star { public string name; public int x; public float y; public Star[] lanes; }
class Ship {
  public string name;
  public Star location;
  public Star destination;
  int hull = 10;
  map<string, int> hold = ["ore": 1];
  state Hurt when (hull < 10) { }
  command go(Star to) handles MAIN {
    set destination to location;
    set location to to;
    dec hull by 3;
    Game::reply(owner, Game::orderLine(), "under way");
  }
  command rename(string words) handles MAIN { set name to words; Game::tellAll(words, words); }
  command sink() handles MAIN { destroy self; new Ship { name: "Raft", owner: owner }; }
}
class World {
  enter {
    var sol = new Star { name: "Sol", x: 0, y: 0.0 };
    new Star { name: "Vega", x: 10, y: 7.5, lanes: [sol] };
    for (player in Game::players()) new Ship { name: "Ship of {player.name}", location: sol, owner: player };
  }
}
"""


class HtmlTest(ProgramTest):
    def start(self, source):
        self.world("world", source)
        self.pbml("new", "game", "--world", "world", "--player", "ann", "--player", "bob")

    def turn(self, **orders):
        for player, text in orders.items():
            self.write(f"game/orders/{player}.txt", text)
        self.pbml("run", "game")

    def page(self):
        return self.pbml("report", "game", "ann", "--format", "html").stdout

    def main(self):
        """The page's content is well-formed, but for its attributes without values."""
        return Xml.fromstring(re.search("<main.*</main>", self.page(), re.DOTALL)[0].replace(" open>", ">"))

    def drawn(self, style):
        return [node for node in self.main().find("figure/div/svg").iter() if style in node.get("class", "").split()]

    def shapes(self):
        return {group[0].text: group[1] for group in self.main().iterfind("figure//g[title]")}

    def section(self, title):
        return next(part for part in self.main().iter("section") if part[0].text.startswith(title))

    def changes(self):
        cells = ["".join(cell.itertext()) for cell in self.section("What changed").find("dl")]
        return dict(zip(cells[::2], cells[1::2]))

    def test_the_page_stands_alone_and_has_no_token(self):
        self.start(SPACE)
        self.assertEqual(self.page(), self.read("game/reports/0/ann.html"))
        self.assertNotRegex(self.page(), r"<script|<link|src=|href=|url\(|[0-9a-f]{32}")
        self.assertNotIn("What changed", self.page())

    def test_outcomes_and_changes(self):
        self.start(SPACE)
        self.turn(ann="Ship of ann: go Vega\nfly", bob="Ship of bob: sink")
        outcomes = ["".join(item.itertext()) for item in self.section("Your orders").iter("li")]
        self.assertEqual(outcomes[0], "ranShip of ann: go Vegaunder way")
        self.assertRegex(outcomes[1], "^refusedfly.+")
        self.assertEqual(self.changes(), {
            "Ship of ann": "location Sol → Vega; destination - → Sol; hull 10 → 7; now Hurt",
            "Ship of bob": "gone from sight", "Raft": "new in sight"})
        self.turn()
        self.assertIn("Nothing that you can see", self.page())

    def test_a_rivals_secret_changes_are_not_shown(self):
        self.start(SPACE)
        self.turn(bob="Ship of bob: go Vega")
        self.assertEqual(self.changes(), {"Ship of bob": "location Sol → Vega; destination - → Sol"})

    def test_a_chart_has_y_upward_owners_colours_links_and_arrows(self):
        self.start(SPACE)
        self.turn(ann="Ship of ann: go Vega")
        shapes = self.shapes()
        self.assertLess(float(shapes["Vega"].get("cy")), float(shapes["Sol"].get("cy")))
        colours = {shapes[name].get("fill") for name in ("Sol", "Ship of ann, of ann", "Ship of bob, of bob")}
        self.assertEqual(len(colours), 3)
        self.assertEqual([label.text for label in self.drawn("label")], ["Sol", "Vega"])
        self.assertEqual([len(self.drawn(style)) for style in ("link", "trail", "course")], [1, 1, 1])

    def test_players_text_stays_text(self):
        words = "<script>alert('&amp;')</script></svg><i a=\"b\">"
        self.start(SPACE)
        self.turn(bob=f"Ship of bob: rename {words}")
        self.assertEqual([node.text for node in self.section("Messages").iter() if node.tag in ("h3", "li")],
                         [words] * 2)
        self.assertIn(f"{words}, of bob", self.shapes())
        self.assertNotIn("<script", self.page())

    def test_a_declared_board_is_chequered_under_symbols(self):
        self.start("""
            class Piece { public int x; public int y; public string symbol = "K"; public string colour; }
            class Player { public string colour = "white"; }
            class World {
              public int columns = 3;  public int rows = 2;  public string[] columnNames = ["a", "b", "c"];
              enter { new Piece { x: 1, y: 1, owner: Game::players()[0], colour: "\\" onload=\\"" };
                      new Piece { x: 9 }; }
            }""")
        self.assertEqual((len(self.drawn("dark")), len(self.drawn("light"))), (3, 3))
        self.assertEqual([axis.text for axis in self.drawn("axis")], ["1", "2", "a", "b", "c"])
        self.assertEqual([(glyph.text, glyph.get("fill")) for glyph in self.drawn("glyph")], [("K", "white")])

    def test_a_filled_grid_is_a_board_with_discs_for_what_is_owned(self):
        self.start("""
            class Cell { public int x; public int y; }
            class World {
              enter { for (n in 0..6) new Cell { x: n % 3, y: n / 3, owner: n == 0 ? Game::players()[1] : null }; }
            }""")
        self.assertEqual((len(self.drawn("hole")), len(self.drawn("shape"))), (6, 1))

    def test_terrain_divides_the_map(self):
        self.start("""
            class Area { public int x; public int y; public string terrain; }
            class World { enter { new Area { terrain: "sea" }; new Area { x: 5, terrain: "hills" }; } }""")
        columns = [{float(corner.split(",")[0]) for corner in self.drawn(style)[0].get("points").split()}
                   for style in ("water", "land")]
        self.assertEqual(columns, [{0, 210}, {210, 420}])

    def test_extreme_coordinates_give_a_sound_picture(self):
        self.start("""
            class Dot { public float x; public float y; }
            class World { public int columns = 1_000_000_000; public int rows = 5;
                          enter { new Dot { x: 1e308, y: -1e308 }; new Dot { x: 1e-300 }; new Dot { }; } }""")
        self.assertEqual(len(self.drawn("shape")), 2)
        self.assertNotRegex(Xml.tostring(self.main().find("figure"), "unicode"), r"\b(nan|inf)\b")

    def test_without_places_there_is_no_map(self):
        self.start("class Player { int x; }")
        self.assertIsNone(self.main().find("figure"))

    def test_tiles_wrap_round_and_unknown_land_is_blank(self):
        self.start("""
            class Area { public float x, y; public string terrain = "hills"; }
            class World {
              public int wrapX = 20;
              enter { for (cell in [Hex::fromOffset(19, 0), Hex::fromOffset(0, 0), Hex::fromOffset(0, 1)])
                        new Area { x: Hex::x(cell), y: Hex::y(cell) }; }
            }""")
        east, west, north = [set(shape.get("points").split()) for shape in self.drawn("land")]
        self.assertEqual([len(east), len(east & west), len(west & north), len(east & north)], [6, 2, 2, 0])

    def test_a_far_place_paints_only_its_own_surroundings(self):
        self.start("""
            class Area { public int x, y; public string terrain = "hills"; }
            class World { enter { for (x in [0, 3, 6, 100]) new Area { x: x }; } }""")
        reaches = [[float(corner.split(",")[0]) for corner in shape.get("points").split()]
                   for shape in self.drawn("land")]
        self.assertGreater(min(reaches[3]) - max(reaches[2]), 250)

    def test_a_dislodged_piece_stands_aside_and_a_world_draws_its_marks(self):
        self.start("""
            struct Mark { Area from, to; string style; boolean failed; }
            class Area { public int x, y; public int[] outline; }
            class Army { public string name; public Area at; public boolean dislodged; public Mark[] marks; }
            class World { enter {
              var west = new Area { x: 1, y: 1, outline: [0, 0, 2, 0, 2, 2, 0, 2] };
              var east = new Area { x: 3, y: 1, outline: [2, 0, 4, 0, 4, 2, 2, 2] };
              new Army { name: "Loser", at: west, dislodged: true };
              new Army { name: "Winner", at: west,
                         marks: [Mark { from: east, to: west, style: "dashed", failed: true }] };
            } }""")
        places = {group[0].text: group.get("data-x") for group in self.main().iterfind("figure//g[title]")}
        self.assertEqual(places["Winner"], places["Area 3"])
        self.assertNotEqual(places["Loser"], places["Area 3"])
        self.assertEqual([len(self.drawn(style)) for style in ("land", "ousted", "dashed", "cross")], [2, 1, 1, 1])

    def test_late_players_have_colours_of_their_own_and_the_legend_has_only_those_on_the_map(self):
        self.start("""class Flag { public int x, y; }
                      class Player { enter {
                        for (n in 0..(name == "bob" ? 0 : 11)) new Flag { x: id * id, owner: self };
                      } }""")
        for number in range(14):
            self.pbml("join", "game", f"late{number}")
        legend = self.main().find("figure/ul")
        self.assertEqual(len({dot.get("fill") for dot in legend.iter("circle")}), 15)
        self.assertNotIn("bob", "".join(legend.itertext()))

    def test_a_player_keeps_their_colour_when_another_comes_into_sight(self):
        self.start("""class Player { boolean visibleTo(Player _other) { return Game::turn() > 0; } }
                      class Flag { public int x, y; }
                      class World { enter { new Flag { owner: Game::players()[1] }; } }""")

        def colour():
            page = self.pbml("report", "game", "bob", "--format", "html").stdout
            return re.search(r'Report for <svg.*?fill="(#\w+)"', page)[1]

        alone = colour()
        self.turn()
        self.assertEqual(colour(), alone)

    def test_a_worlds_picture_lies_under_its_map_unless_it_could_run(self):
        frame = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">\n{}</svg>'
        self.write("world/0.map.svg", frame.format('<rect width="9" height="9"/>'))
        self.start("class Town { public int x = 50, y = 25; } class World { enter { new Town {}; } }")
        self.assertRegex(self.page(), '<image [^>]*href="data:image/svg.xml;base64,PHN2Zy')
        self.assertEqual([(shape.get("cx"), shape.get("cy")) for shape in self.drawn("shape")], [("205", "102.5")])
        for content in ["<script>x()</script>", '<s:Script xmlns:s="urn:x"/>', '<g ONLOAD="x()"/>', "<foreignObject/>",
                        '<a xmlns:l="urn:x" l:href="javascript:x()"/>', '<image href="other.svg"/>', "<g>"]:
            self.write("world/0.map.svg", frame.format(content))
            result = self.pbmlc("check", "world", status=1)
            self.assertRegex(result.stdout + result.stderr, r"0\.map\.svg:2:1.*bad-picture", content)
