"""The built-in bots."""

import json
import shutil
import sqlite3

from support import EXAMPLES, ROOT, ProgramTest

WORLDS = ROOT / "tests" / "worlds"
PAIR = ["--bot", "ann", "--bot", "bob"]


class BotTest(ProgramTest):
    def sim(self, world, games, *flags):
        return json.loads(self.pbml("sim", world, *PAIR, "--seeds", f"1..{games}", "--format", "json", *flags).stdout)

    def wins(self, world, games, *flags):
        results = self.sim(world, games, *flags)
        self.assertEqual(results["refusedOrders"], 0)
        return {row["name"]: row["rate"] for row in results.get("bots", results["seats"])}


class KnownAnswersTest(BotTest):
    def test_random_noughts_and_crosses(self):
        wins = self.wins(WORLDS / "noughts", 6000)
        self.assertAlmostEqual(wins["ann"], 0.585, delta=0.02)
        self.assertAlmostEqual(wins["bob"], 0.288, delta=0.02)

    def test_search_does_not_lose_noughts_and_crosses(self):
        self.assertEqual(self.wins(WORLDS / "noughts", 8, "--rotate", "--strategy", "ann=search:3000")["bob"], 0)

    def test_search_sees_neither_orders_nor_dice(self):
        for flags in [["--rotate"], ["--option", "TOSSED=true"]]:
            wins = self.wins(WORLDS / "pennies", 600, "--strategy", "ann=search:30", *flags)
            self.assertAlmostEqual(wins["ann"], 0.5, delta=0.07)

    def test_simultaneous_moves(self):
        wins = self.wins(WORLDS / "goofspiel", 60, "--rotate", "--strategy", "ann=search:300")
        self.assertGreater(wins["ann"], 2.5 * wins["bob"])

    def test_priority(self):
        self.assertGreater(self.wins(WORLDS / "nim", 20, "--rotate", "--strategy", "ann=search:400")["ann"], 0.8)

    def test_play_does_not_depend_on_a_card_that_is_imagined(self):
        def openings(world, second):
            return [self.pbml("run", world, *PAIR, "--strategy", "ann=search:60", "--seed", str(seed),
                              "--option", f"SECOND={second}").stdout.splitlines()[0] for seed in range(12)]

        self.assertEqual(openings(WORLDS / "kuhn", 1), openings(WORLDS / "kuhn", 3))
        source = (WORLDS / "kuhn" / "main.pbml").read_text()
        peeking = self.world("peeking", source.replace("botImagine", "dream"), "BET")
        self.assertNotEqual(openings(peeking, 1), openings(peeking, 3))

    def test_mate_in_one(self):
        world = shutil.copytree(EXAMPLES / "chess", self.folder / "chess", ignore=shutil.ignore_patterns("test*"))
        self.write("chess/game.pbml", self.read("chess/game.pbml").replace(
            "setUp(START)", 'setUp("r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4")'))
        self.assertIn("ann won", self.pbml("run", world, *PAIR, "--strategy", "search:400").stderr)


class ChoiceTest(BotTest):
    def orders(self, source, *flags, phases="MAIN\n"):
        return self.pbml("run", self.world("world", source, phases), "--bot", "ann", *flags)

    def test_the_same_seed_gives_the_same_game_on_any_threads(self):
        def dump(*flags):
            return self.pbml("run", WORLDS / "goofspiel", *PAIR, "--strategy", "search:200", "--turns", "4", "--dump",
                             *flags).stdout

        self.assertEqual(dump("--jobs", "1"), dump("--jobs", "5", "--no-native"))
        self.assertNotEqual(dump(), dump("--seed", "other"))

    def test_random_gives_an_order_each_turn_and_each_is_legal_after_the_others(self):
        result = self.orders("""class Player {
          int gold = 3;
          preview command spend(int n in 1..3) handles MAIN { require pending(gold) >= n; dec gold by n; }
          show() handles END { print(gold); set gold to 3; }
        }""", "--turns", "60", phases="MAIN\nEND\n")
        self.assertEqual(set(result.stdout.split()), {"0", "1", "2"})
        self.assertEqual(result.stderr, "")

    def test_bot_may_and_must_order(self):
        for strategy in ["random", "search:20"]:
            result = self.orders("""class Player {
              boolean mustOrder() { return Game::turn() > 2; }
              boolean botMay(string name) { return name != "resign"; }
              command resign() handles MAIN { print("resigned"); }
              command wait() handles MAIN { print(Game::turn()); }
            }""", "--turns", "9", "--strategy", strategy)
            self.assertEqual(set(result.stdout.split()), set("3456789"))

    def test_lines_go_past_the_worlds_notation(self):
        result = self.orders("""class Player {
          string rewriteOrder(string line) { return "nonsense"; }
          command say(string word in ["two words", "a#b"]) handles MAIN { print(word); }
        }""", "--turns", "9")
        self.assertEqual(set(result.stdout.splitlines()), {"two words", "a#b"})

    def test_imagined_writes_set_nothing_off(self):
        result = self.orders("""class Player {
          public boolean alarmed;
          public int side;
          state Dreaming { enter { set alarmed to true; } }
          state Aware when (Dreaming) {}
          void botImagine() { set Dreaming to true; }
          float botScore() { return (side == 7) == (Aware && !alarmed) ? 1.0 : 0.0; }
          command pick(int n in 1..9) when (Game::turn() == 1 && pending(side) == 0) handles MAIN {
            set side to n;
            print(n);
          }
        }""", "--strategy", "search:50")
        self.assertEqual(result.stdout, "7\n")

    def test_imagining_in_a_stored_game_leaves_the_clock_to_the_turn(self):
        world = self.world("world", """class Player {
          public int wanted = 1, side;
          when (Game::turn() == 2) { set wanted to 7; }
          void botImagine() {}
          float botScore() { return side == wanted ? 1.0 : 0.0; }
          command pick(int n in 1..9) when (Game::turn() == 2 && pending(side) == 0) handles MAIN {
            set side to n;
            print(n);
          }
        }""", "MAIN\n")
        self.pbml("new", "game", "--world", world, "--bot", "ann", "--strategy", "search:50")
        self.pbml("run", "game")
        self.assertEqual(self.pbml("run", "game").stdout, "7\n")

    def test_a_method_that_only_has_a_hooks_name_is_ordinary(self):
        result = self.orders("""class Player {
          int botMay() { return 1; }
          string botScore(int n) { return ""; }
          int botImagine() { return 2; }
          command go() handles MAIN { print("{botMay() + botImagine()}{botScore(1)}"); }
        }""", "--strategy", "search:5")
        self.assertIn("3", result.stdout)

    def test_each_notice_comes_once(self):
        for source, words in [("class Player { command say(string text) handles MAIN { print(text); } }", "no order"),
                              ("class World { hidden int pot; } class Player { command go() handles MAIN {} }",
                               "`World.pot`")]:
            self.assertEqual(self.orders(source, "--turns", "3", "--strategy", "search:5").stderr.count(words), 1)

    def test_an_error_in_a_playout_harms_nothing(self):
        result = self.orders("""class Player {
          public int n;
          command go(int to in 0..2) when (pending(n) == n) handles MAIN { set n to to; }
          divide() handles END { if (Game::turn() == 4) print(1 / n); }
        }""", "--turns", "2", "--strategy", "search:40", phases="MAIN\nEND\n")
        self.assertEqual(result.stderr.count("main.pbml:4"), 1)
        self.assertIn("turn 4, ann: go 0", result.stderr)

    def test_an_endless_loop_in_a_playout_ends_the_search(self):
        result = self.orders("""class Player {
          command go(int to in 0..2) handles MAIN {}
          spin() handles MAIN { while (Game::turn() == 2) {} }
        }""", "--strategy", "search:10000000", "--max-steps", "100000")
        self.assertIn("too many loop passes", result.stderr)

    def test_bad_strategies(self):
        for flag, cause in [("ann=clever", "is random"), ("search:0", "is random"), ("random:5", "is random"),
                            ("cy=random", "`cy` is no bot"), ("me=search", "`me` is no bot")]:
            result = self.pbml("run", WORLDS / "noughts", "--player", "me", "--bot", "ann", "--strategy", flag,
                               status=2)
            self.assertIn(cause, result.stderr)


class StoredBotTest(BotTest):
    def test_replay_uses_the_stored_lines(self):
        for name in ["goofspiel", "kuhn", "nim"]:
            self.pbml("new", name, "--world", WORLDS / name, *PAIR, "--strategy", "ANN=search:50", "--seed", "1")
            self.pbml("run", name, "--turns", "3")
            self.pbml("audit", name)
            self.pbml("undo", name)
            self.assertNotIn("has sent orders", self.pbml("status", name).stdout)
            self.pbml("seat", name, "ann", "--strategy", "random")
            self.pbml("run", name, "--strategy", "bob=search:9")
            self.pbml("replay", name)
            with sqlite3.connect(f"file:{self.folder / name / 'game.db'}?mode=ro", uri=True) as database:
                self.assertGreater(len(database.execute("SELECT id FROM orders WHERE source = 'bot'").fetchall()), 3)

    def test_the_game_keeps_each_strategy(self):
        self.world("world", """class Player {
          public int n;
          string[] botOrders() { return ["pick 1"]; }
          float botScore() { return n == 77 ? 1.0 : 0.0; }
          command pick(int to in 1..99) when (n == 0 && pending(n) == 0) handles MAIN {
            set n to to;
            print("{name} {to}");
          }
        }""")
        self.pbml("new", "game", "--world", "world", *PAIR, "--player", "cy", "--strategy", "bob=search:300")
        self.pbml("seat", "game", "cy", "--strategy", "search:300")
        self.pbml("join", "game", "di", "--strategy", "di=search:300")
        self.assertEqual(self.pbml("run", "game").stdout, "ann 1\nbob 77\ncy 77\ndi 77\n")

    def test_the_starter_world_plays_against_the_computer(self):
        self.pbml("init", "world")
        self.assertNotIn("botOrders", self.read("world/main.pbml"))
        self.pbml("new", "game", "--world", "world", "--player", "me", "--bot", "rival", "--strategy", "search:200")
        result = self.pbml("play", "game", stdin="Gull: sail Viking\n\n/quit\n")
        self.assertNotIn("warning", result.stderr)
        self.assertIn("done", self.pbml("report", "game", "rival").stdout)


class SimTest(BotTest):
    def test_rotation_compares_seats_bots_and_strategies(self):
        flags = ["--rotate", "--strategy", "ann=search:100"]
        results = self.sim(WORLDS / "noughts", 40, *flags)
        self.assertEqual([row["name"] for kind in ["seats", "bots", "strategies"] for row in results[kind]],
                         ["seat 1", "seat 2", "ann", "bob", "search:100", "random"])
        self.assertEqual([row["wins"] for row in results["bots"]], [row["wins"] for row in results["strategies"]])
        self.assertGreater(min(row["wins"] for row in results["seats"]), 10)
        for part in "12":
            self.pbml("sim", WORLDS / "noughts", *PAIR, "--seeds", "1..40", *flags, f"--shard={part}/2", "--out", part)
        self.assertEqual(json.loads(self.pbml("sim", "--merge", "1", "2", "--format", "json").stdout), results)

    def test_a_failure_is_played_again_with_its_own_seating(self):
        self.world("world", 'class Player { go() handles MAIN { assert id != 1 || name == "ann"; } }')
        result = self.pbml("sim", "world", *PAIR, "--seeds", "1..2", "--turns", "1", "--rotate", status=3)
        self.assertIn("pbml run world --bot bob --bot ann --seed 1 --turns 1", result.stdout)

    def test_what_no_game_reaches(self):
        self.world("world", """event Alarm();
        class Ghost { haunt() handles MAIN {} }
        class Player {
          public int gold;
          state Rich when (gold > 1000) { spend() handles MAIN {} }
          state Started when (gold > 0) {}
          command earn() handles MAIN { inc gold by 1; }
          command buy() when (Rich) handles MAIN { emit Alarm(); }
          on Alarm() {}
        }""")
        self.assertEqual(self.sim("world", 3, "--turns", "3")["unreached"],
                         {"commands": ["Player.buy"], "states": ["Player.Rich"],
                          "handlers": ["Player.Rich.spend", "Player.on Alarm", "Ghost.haunt"]})
