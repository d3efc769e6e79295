"""Includes point one way, as docs/architecture.md says."""

import re
import unittest

from support import ROOT

VM = ["value", "ir", "link", "world", "commit", "interp", "passes", "native", "load", "rules", "choices", "schedule"]
COMPILER = ["syntax", "input", "sema", "lower", "driver", "ide"]
ENGINE = ["state", "rules", "knowledge", "names", "choices", "orders", "session", "bots", "snapshot", "report"]

#: What each folder may include besides itself and core/. The headers directly in vm/ are its interface.
MAY_USE = {
    "core": [],
    "modules": [],
    "vm": ["vm"],
    "stdlib": ["vm"],
    "host/engine": ["vm", "stdlib"],
    "host/html": ["vm", "host/engine"],
    "host/storage": ["vm", "compiler", "host/engine", "host/html"],
    "host/frontends": ["vm", "compiler", "modules", "host"],
    "cli": ["vm", "stdlib", "compiler", "host"],
    **{f"vm/{name}": [f"vm/{lower}" for lower in VM[:place]] for place, name in enumerate(VM)},
    **{f"compiler/{name}": [f"compiler/{lower}" for lower in COMPILER[:place]] for place, name in enumerate(COMPILER)},
    **{f"host/engine/{name}": ["vm", "stdlib", *(f"host/engine/{lower}" for lower in ENGINE[:place])]
       for place, name in enumerate(ENGINE)},
}

#: The one folder that may see each library.
KEPT_IN = {"sqlite3.h": "host/storage", "antlr4": "compiler/syntax", "boost/": "modules", "gmime": "modules"}


def is_within(path, folder):
    return path.startswith(folder + "/")


def fault_of(path, header):
    for library, home in KEPT_IN.items():
        if header.startswith(library) and not is_within(path, home):
            return f"{path} includes {header}, which only {home} may"
    room = max((room for room in MAY_USE if is_within(path, room)), key=len)
    is_ours = any(is_within(header, other) for other in MAY_USE)
    is_interface = is_within(path, "vm") and re.fullmatch(r"vm/(?!game\.hpp)\w+\.hpp", header)
    if is_ours and not is_interface and not any(is_within(header, other) for other in ["core", room, *MAY_USE[room]]):
        return f"{path} includes {header}, which {room} may not"
    return None


class LayeringTest(unittest.TestCase):
    def test_no_include_points_upward(self):
        tops = {room.split("/")[0] for room in MAY_USE}
        includes = [(path.relative_to(ROOT).as_posix(), header)
                    for top in tops for path in (ROOT / top).rglob("*.[ch]pp")
                    for header in re.findall(r'^#include ["<](.*)[">]', path.read_text(encoding="utf-8"), re.MULTILINE)]
        self.assertGreater(len(includes), 1000)
        self.assertEqual([fault for include in includes if (fault := fault_of(*include))], [])

    def test_an_upward_include_is_found(self):
        for path, header in [("host/engine/a.cpp", "compiler/driver/b.hpp"), ("host/engine/a.cpp", "sqlite3.h"),
                             ("vm/world/a.cpp", "vm/interp/b.hpp"), ("vm/rules/a.cpp", "vm/game.hpp"),
                             ("host/engine/choices/a.cpp", "host/engine/orders/b.hpp")]:
            self.assertIn(header, fault_of(path, header))
