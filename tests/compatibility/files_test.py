"""Every version opens the files in fixtures/, and docs/formats.md says enough to read them and today's."""

import gzip
import json
import math
import struct
import unittest
from pathlib import Path

import msgpack
import oecs_reader
from packed_files import BUILD, ProgramTest, sealed_recording, sealed_snapshot

FIXTURES = Path(__file__).resolve().parent / "fixtures"
SNAPSHOTS = sorted(FIXTURES.glob("*/*.oecs"))
# The games whose code is at hand, and how to name it.
GAMES = {"blackjack": [], "swarm": [], "tictactoe": [], "bonus-blackjack": ["--game", BUILD / "examples/libbughunt.so"]}


def parse(dump):
    return json.loads(dump, parse_int=lambda digits: -0.0 if digits == "-0" else int(digits))


def expected(snapshot, suffix=""):
    plain = snapshot.with_suffix(suffix + ".json")
    return parse(plain.read_bytes() if plain.exists() else gzip.decompress(Path(f"{plain}.gz").read_bytes()))


def difference(found, wanted, path=""):
    """The first, or None. A dump shows a float by the shortest text that gives the same 32 bits."""
    if isinstance(found, dict) and isinstance(wanted, dict) and found.keys() == wanted.keys():
        return next(filter(None, (difference(found[key], wanted[key], f"{path}.{key}") for key in wanted)), None)
    if isinstance(found, list) and isinstance(wanted, list) and len(found) == len(wanted):
        pairs = enumerate(zip(found, wanted))
        return next(filter(None, (difference(*pair, f"{path}[{n}]") for n, pair in pairs)), None)
    if isinstance(found, float) and type(wanted) in (int, float):
        same = found == wanted or found == struct.unpack("f", struct.pack("f", wanted))[0]
        same = same and math.copysign(1, found) == math.copysign(1, wanted)
    else:
        same = type(found) is type(wanted) and found == wanted
    return None if same else f"{path}: {str(found)[:200]} is not {str(wanted)[:200]}"


def grown(value):
    """With a new key in every map."""
    if isinstance(value, dict):
        return {key: grown(item) for key, item in value.items()} | {"new": [1, {"a": None}]}
    return [grown(item) for item in value] if isinstance(value, list) else value


def lengthen(arrays):
    for array in arrays:
        array.append("new")


class FilesTest(ProgramTest):
    def each_fixture(self, check, names=None):
        for snapshot in SNAPSHOTS:
            if names is None or snapshot.stem in names:
                with self.subTest(f"{snapshot.parent.name}/{snapshot.stem}"):
                    check(snapshot, snapshot.with_suffix(".oecsrec"), GAMES.get(snapshot.stem, []))

    def dumps_as(self, wanted, *arguments):
        """Later versions may print more keys beside these."""
        found = parse(self.oecs("dump", *arguments))
        self.assertIsNone(difference({key: found.get(key) for key in wanted}, wanted), arguments)

    def test_no_fixture_is_missing(self):
        self.assertEqual({path.stem for path in FIXTURES.glob("1.0/*.oecs")}, {*GAMES, "fountain", "museum", "crowd"})
        self.assertEqual({path.stem for path in FIXTURES.glob("1.1/*.oecs")}, {"blackjack", "gallery", "moths"})

    def test_the_recording_of_a_killed_game_holds_every_tick(self):
        killed = self.write("a.oecsrec", gzip.decompress((FIXTURES / "1.1/gallery-killed.oecsrec.gz").read_bytes()))
        self.dumps_as(expected(FIXTURES / "1.1/gallery.oecs"), killed)
        self.dumps_as(expected(FIXTURES / "1.1/gallery.oecs", ".tick2"), killed, "--tick", "2")

    def test_no_module_is_asked_for_a_game_on_entt(self):
        snapshot, recording = FIXTURES / "1.1/moths.oecs", FIXTURES / "1.1/moths.oecsrec"
        for arguments, advice in ((("run", snapshot, "-e", "tick"), "mirrors a game on EnTT 3.16"),
                                  (("run", recording, "-e", "tick"), "run that game and attach to it"),
                                  (("replay", recording), "compare the two runs with oecs diff"),
                                  (("why", recording, "0", "Lantern.oil"), "catch the next write")):
            result = self.attempt(*arguments)
            self.assertIn(advice, result.stdout + result.stderr)
            self.assertNotRegex(result.stdout + result.stderr, "--game|module")

    def test_old_files_hold_what_they_held(self):
        def check(snapshot, recording, game):
            self.dumps_as(expected(snapshot), snapshot, *game)
            self.dumps_as(expected(snapshot), recording, *game)
            self.dumps_as(expected(snapshot, ".tick2"), recording, "--tick", "2", *game)

        self.each_fixture(check)

    def test_saving_an_old_file_again_loses_nothing(self):
        def check(snapshot, recording, game):
            for source in (snapshot, recording):
                self.oecs("run", source, *game, "--save", "new.oecs", "--record", "new.oecsrec")
                for new in ("new.oecs", "new.oecsrec"):
                    self.assertTrue(oecs_reader.read(self.folder / new) == oecs_reader.read(snapshot), (source, new))

        self.each_fixture(check)

    def test_old_games_replay_and_go_on_by_their_old_console_files(self):
        def check(snapshot, recording, game):
            self.assertEqual(self.oecs("replay", recording, *game),
                             f"no difference up to tick {expected(snapshot)['tick']}\n")
            for source in (snapshot, recording):
                self.oecs("run", source, *game, "-f", snapshot.with_suffix(".txt"), "--save", "later.oecs")
                self.dumps_as(expected(snapshot, ".later"), "later.oecs", *game)

        self.each_fixture(check, GAMES)

    def test_an_old_recording_that_is_continued_takes_the_newest_version(self):
        old = (FIXTURES / "1.0/tictactoe.oecsrec").read_bytes()
        self.oecs("run", self.write("a.oecsrec", old), "-e", "tick", "--record", "a.oecsrec")
        new = (self.folder / "a.oecsrec").read_bytes()
        self.assertEqual((old[31], new[31]), (1, 2))
        for tick in range(1, expected(FIXTURES / "1.0/tictactoe.oecs")["tick"] + 1):
            self.assertTrue(oecs_reader.read_recording(new, tick) == oecs_reader.read_recording(old, tick), tick)
        self.assertEqual(oecs_reader.read(self.folder / "a.oecsrec").tick,
                         expected(FIXTURES / "1.0/tictactoe.oecs")["tick"] + 1)

    def test_an_old_csv_export_imports_to_the_same_entities(self):
        self.assertEqual(self.attempt("import", FIXTURES / "1.0/blackjack.csv", "--game", "blackjack", "-o",
                                      "new.oecs").returncode, 0)
        self.assertEqual(parse(self.oecs("dump", "new.oecs"))["entities"],
                         expected(FIXTURES / "1.0/blackjack.oecs")["entities"])

    def test_the_reader_agrees_about_old_files(self):
        def check(snapshot, recording, _):
            world = oecs_reader.read(snapshot)
            self.assertIsNone(difference(world.dump(), expected(snapshot)))
            self.assertTrue(oecs_reader.read(recording) == world)
            early = oecs_reader.read_recording(recording.read_bytes(), 2)
            self.assertIsNone(difference(early.dump(), expected(snapshot, ".tick2")))

        self.each_fixture(check)

    def test_the_reader_agrees_about_files_of_today(self):
        self.oecs("run", FIXTURES / "1.0/swarm.oecs", "-e", "set singleton Population.target=1100", "-e", "tick",
                  "--save", "flock.oecs")
        for source, line in [("flock.oecs", "tick 6 dt=0.2"), ("blackjack", "tick 30"), ("tictactoe", "tick 12")]:
            with self.subTest(source):
                first = parse(self.oecs("dump", source))["tick"]
                autoplay = [] if source == "flock.oecs" else ["-e", "set singleton Autoplay.enabled=true"]
                self.oecs("run", source, *autoplay, "-e", line, "--save", "a.oecs", "--record", "a.oecsrec")
                world = oecs_reader.read(self.folder / "a.oecs")
                self.assertIsNone(difference(world.dump(), parse(self.oecs("dump", "a.oecs"))))
                for tick in (first, first + 1, first + 4, world.tick):
                    then = oecs_reader.read_recording((self.folder / "a.oecsrec").read_bytes(), tick)
                    dump = parse(self.oecs("dump", "a.oecsrec", "--tick", str(tick)))
                    self.assertIsNone(difference(then.dump(), dump), tick)
                self.assertTrue(then == world)

    def test_the_reader_agrees_about_what_a_system_has_yet_to_see(self):
        self.oecs("run", BUILD / "tests/modules/built/liborchard_1.so", "-e", "add 2 Weather", "-e", "tick",
                  "-e", "add 3 Weather", "--save", "a.oecs", "--record", "a.oecsrec")
        world = oecs_reader.read(self.folder / "a.oecs")
        self.assertEqual(world.unseen, {("", "pick", "orchard::Weather", "changed"): {3}})
        self.assertTrue(oecs_reader.read(self.folder / "a.oecsrec") == world)

    def test_what_a_later_writer_may_add_is_skipped(self):
        snapshot = FIXTURES / "1.0/museum.oecs"
        frame = grown(msgpack.unpackb(snapshot.read_bytes()))
        world = frame["world"]
        lengthen(world["commands"] + world["events"] + world["entities"]["alive"])
        lengthen(pair for kind in world["types"] for pair in kind.get("fields", kind.get("enumerators")))
        self.write("a.oecs", sealed_snapshot({key: frame[key] for key in ("header", "new", "world")}))

        records = grown(list(oecs_reader.read_records(snapshot.with_suffix(".oecsrec").read_bytes())))
        lengthen(record[key] for record in records for key in ("clock", "writer", "call", "reset") if key in record)
        lengthen(item for record in records for key in ("writes", "dead", "enqueued", "emitted", "systems", "marks")
                 for item in record.get(key, []))
        self.write("a.oecsrec", sealed_recording(body for record in records for body in ({"new": 1}, record)))

        for name in ("a.oecs", "a.oecsrec"):
            self.oecs("run", name, "--save", "b.oecs")
            self.assertTrue(oecs_reader.read(self.folder / "b.oecs") == oecs_reader.read(snapshot), name)
            self.assertTrue(oecs_reader.read(self.folder / name) == oecs_reader.read(snapshot), name)

        later = (self.folder / "a.oecs").read_bytes()
        self.assertIn("a newer oecs has added", self.attempt("run", "a.oecs", "--save", "a.oecs").stderr)
        self.assertEqual((self.folder / "a.oecs").read_bytes(), later)

    def test_a_newer_version_is_refused_as_such(self):
        for name, noun, place in [("museum.oecs", "snapshot", 30), ("museum.oecsrec", "recording", 31)]:
            start = (FIXTURES / "1.0" / name).read_bytes()[:place]
            result = self.attempt("dump", self.write(name, start + b"\x7fanything at all"))
            self.assertEqual((result.returncode, result.stderr.split(": ", 2)[2]),
                             (2, f"the {noun} has format version 127, and this program reads up to 2; "
                                 "open it with a newer oecs\n"))


if __name__ == "__main__":
    unittest.main()
