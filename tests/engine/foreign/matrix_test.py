"""A game with awkward types reads right however it is built. The project in matrix/ is built as a user's would be."""

import json
import os
import shutil
import unittest
from pathlib import Path

from support import BUILD, attempt, run, temporary_folder

PROJECT = Path(__file__).resolve().parent / "matrix"
OECS = BUILD / "bin/oecs"

# Each way is a name and its flags. Those that a compiler lacks the tools for are skipped.
WAYS = {
    "g++": ["split|-O0|-gsplit-dwarf", "lto|-O2|-flto", "units|-O2|-gdwarf-4|-fdebug-types-section"],
    "clang++-16": [
        "split|-O0|-gsplit-dwarf",
        "limited|-O2|-fno-standalone-debug|-ffunction-sections|-fuse-ld=gold|-Wl,--icf=all",
        "lto|-O2|-flto|-fuse-ld=gold",
    ],
}

EXPECTED = {
    "Private": {"right": 8},
    "game::Empty": {},
    "game::Plain": {
        "derived": {"letter": 97, "hidden_2": 1, "ratio": 0.25, "hidden": 2},
        "bits": {"low": 5, "negative": -3, "flag": True, "colour": "Last", "wide": 1 << 39},
        "packed": {"first": 1, "second": 2},
        "vector": {"x": 1.5, "y": -2},
        "either": {"opaque": [2, 1]},
        "grid": [[1, 2, 3], [4, 5, 6]],
        "text": "abc",
        "colour": "Green",
        "wide": "Least",
        "declared": "Low",
        "link": "0:v1",
        "none": None,
        "pointer": "0x10",
        "flags": [True, False],
        "pair": {"first": 1, "second": 2},
        "tuple": {"_0": 3, "_1": 4.5},
    },
    "game::Containers": {
        "text": "a text that is too long to be kept in place",
        "words": ["one", "two"],
        "bits": [True, False, True],
        "deque": [[first] + [0] * 49 for first in (1, 2, 3)],
        "list": [{"value": 8}, {"value": 9}],
        "forward": [1, 2],
        "map": {"a": 1, "b": 2},
        "multimap": [{"first": 1, "second": 3}, {"first": 1, "second": 4}],
        "set": ["Red", "Last"],
        "hashed": {"1": 0.5},
        "hashed_set": [77],
        "some": 3,
        "nothing": None,
        "variant": {"string": "held"},
        "owned": {"ratio": 0.25},
        "polymorphic": "null",
        "shared": "null",
        "tree": {"value": 0, "children": [{"value": 12, "children": [], "next": "null"}], "next": "null"},
        "twig": {"leaves": [{"twig": {"leaves": []}}]},
    },
}


class MatrixTest(unittest.TestCase):
    maxDiff = None

    def build(self, compiler: str, ways: list[str], *options: str) -> Path:
        if not shutil.which(compiler):
            self.skipTest(f"{compiler} is not installed")
        folder = temporary_folder(type(self))
        run("cmake", "-GNinja", "-S", PROJECT, "-B", folder, f"-DCMAKE_CXX_COMPILER={compiler}",
            f"-Doecs_ROOT={BUILD}", f"-DWAYS={';'.join(ways)}", *options, env=os.environ | {"CXXFLAGS": ""})
        run("ninja", "-C", folder, "-j2")
        return folder

    def play(self, program: Path) -> tuple[dict, str]:
        """Returns the world that the program records, and what it prints on standard error."""
        recording = program.with_suffix(".oecsrec")
        result = attempt(program, recording)
        self.assertEqual((result.returncode, result.stdout), (0, "8 14\n"), result.stderr)
        return json.loads(run(OECS, "dump", recording)), result.stderr

    def check(self, program: Path) -> None:
        world, complaints = self.play(program)
        self.assertEqual(complaints, "")
        [entity] = world["entities"]
        components = {name.split("<")[0]: value for name, value in entity["components"].items()}
        # The place of a virtual base is not fixed, so its class is shown as bytes.
        self.assertEqual(len(components["game::Plain"].pop("diamond")["opaque"]), 16)
        self.assertEqual((entity["id"], entity["version"], components), (0, 1, EXPECTED))
        settings = world["singletons"]["game::Settings"]
        self.assertEqual((settings["volume"], settings["jobs"]), (11, {"done": 6, "waiting": {"opaque": [0] * 24}}))
        self.assertEqual(world["singletons"]["Outside"], {"score": 14})
        recording = program.with_suffix(".oecsrec")
        self.assertIn("tick 1, count_up: Private.right: 7 -> 8", run(OECS, "history", recording, "0"))
        self.assertIn("tick 1, by hand: Outside.score: 13 -> 14", run(OECS, "history", recording, "singleton"))

    def check_all(self, compiler: str) -> Path:
        folder = self.build(compiler, WAYS[compiler])
        for name in (way.split("|")[0] for way in WAYS[compiler]):
            with self.subTest(name):
                self.check(folder / name)
        return folder

    def reason_given_by(self, program: Path) -> str:
        world, complaints = self.play(program)
        reason = world["entities"][0]["components"]["Private"]["unreadable"]
        self.assertIn(f"oecs: Private cannot be read: {reason}", complaints)
        return reason

    def test_gcc(self):
        folder = self.check_all("g++")
        # The game keeps its own language level and floating-point rules.
        for entry in json.loads((folder / "compile_commands.json").read_text()):
            self.assertNotRegex(entry["command"], r"\+\+2|fp-contract")
        self.assertNotIn("liboecs_debug", run("ldd", folder / "lto"))
        for file in folder.rglob("*.dwo"):
            file.unlink()
        self.assertIn(".dwo file of split is missing", self.reason_given_by(folder / "split"))
        run("strip", "--strip-debug", folder / "lto")
        self.assertIn("compile with -g", self.reason_given_by(folder / "lto"))

    def test_clang(self):
        self.check_all("clang++-16")

    def test_the_switch_leaves_nothing_of_oecs(self):
        program = self.build("g++", ["off|-O0"], "-DOECS_DEBUG_ENTT=OFF") / "off"
        self.assertEqual(run(program, program.with_suffix(".oecsrec")), "8 14\n")
        self.assertFalse(program.with_suffix(".oecsrec").exists())
        self.assertNotIn("oecs", run("readelf", "--dynamic", program))
        self.assertNotIn("__cyg_profile", run("nm", program))


if __name__ == "__main__":
    unittest.main()
