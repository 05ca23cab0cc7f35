"""Input past each limit is refused, with the limit named, by a program that has 1 GiB of address space."""

import os
import resource
import socket
import struct
import subprocess
import threading
import unittest

import msgpack
from packed_files import BUILD, ProgramTest, packed, sealed_recording, sealed_snapshot, uint64

IDS = 2**24
LONG_TEXT = "x" * (2**26 + 1)
FOUR_GIB = 2**32


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def component(name="T", **fields):
    return {"name": name, "kind": "struct", "role": "component", "fields": list(fields.items())}


def nested(levels, innermost, wrap):
    return innermost if levels == 0 else wrap(nested(levels - 1, innermost, wrap))


def snapshot(types=(), default=None, **world):
    """The first type is in the schema if it has a default."""
    empty = {"types": types, "schema": [] if default is None else [{"type": 0, "default": default}],
             "entities": {"versions": [b"\0\1"], "alive": [[0, struct.pack("<Q", 2)]]}, "components": [],
             "commands": [], "next_event": 0, "events": [], "systems": [], "open_tick": None}
    return sealed_snapshot({"header": {"game": "", "save_version": 0, "tick": 0}, "world": empty | world})


def type_record(types, default=()):
    return {"types": types, "type": 0, "default": default}


def step(**keys):
    return {"step": "load", "tick": 0, "clock": [0, "", False, 0.0, 0]} | keys


def database(table):
    return packed({"t": [0, len(table)]}) + table


def message(kind, body):
    content = b"\x92" + packed(kind) + packed(body)
    return struct.pack(">BI", 0xCE, len(content)) + content


TREE = [component(children=["list", 0])]
DEEP_TREE = nested(33, [[]], lambda tree: [[tree]])
DEEP_TYPE = nested(65, "int8", lambda inner: ["array", inner, 1])
DEEP_ARRAYS = b"\x91" * 1_000_000 + b"\xc0"

# What no table of types and no default may be, wherever they are sent: the types, the default, and the refusal.
BAD_TYPES = {
    "types": (lambda: ([component(f"T{n}") for n in range(65_536)], []), "limit of 65,535"),
    "fields": (lambda: ([component(**{f"f{n}": "int8" for n in range(4_097)})], [0] * 4_097), "limit of 4,096"),
    "nested type": (lambda: ([component(a=DEEP_TYPE)], [[]]), "limit of 64"),
    "nested value": (lambda: (TREE, DEEP_TREE), "limit of 64"),
    "text": (lambda: ([component(a="string")], [LONG_TEXT]), "limit of 64 MiB"),
    "array": (lambda: ([component(a=["array", "double", 2**24])], [[]]), "limit of 64 MiB"),
}


class LimitsTest(ProgramTest):
    def refuses(self, limit, *arguments):
        with self.subTest(limit=limit, arguments=[argument[:40] for argument in arguments]):
            result = self.attempt(*arguments, preexec_fn=cap_memory)
            self.assertIn(limit, result.stderr[:2000])
            self.assertLess(len(result.stderr), 2000)
            self.assertEqual(result.returncode, 2)

    def hollow(self, name, start):
        """Past 4 GiB, without taking room on the disk."""
        os.truncate(self.folder / self.write(name, start), FOUR_GIB + 100)
        return name

    def test_snapshots(self):
        for name, (make, limit) in BAD_TYPES.items():
            self.refuses(limit, "dump", self.write(f"{name}.oecs", snapshot(*make())))
        ids = {"versions": [[IDS + 1, 1]], "alive": []}
        self.refuses("limit of 16,777,214", "dump", self.write("versions.oecs", snapshot(entities=ids)))
        ids = {"versions": [[IDS, 1]], "alive": [[0, b"\xff" * (IDS // 8 + 8)]]}
        self.refuses("limit of 16,777,214", "dump", self.write("alive.oecs", snapshot(entities=ids)))
        frame = {"header": {"game": "", "save_version": 0, "tick": 0}, "world": DEEP_ARRAYS}
        self.refuses("limit of 64", "dump", self.write("deep.oecs", sealed_snapshot(frame)))
        start = snapshot()
        self.refuses(f"limit of {FOUR_GIB} bytes", "dump",
                     self.hollow("large.oecs", start[:36] + uint64(FOUR_GIB + 100) + start[45:]))

    def test_recordings(self):
        def refuses(limit, name, *records):
            self.refuses(limit, "dump", self.write(f"{name}.oecsrec", sealed_recording(records)))

        for name, (make, limit) in BAD_TYPES.items():
            refuses(limit, name, type_record(*make()), step())
        refuses("limit of 65,535", "records", *(type_record([component(f"T{n}")]) for n in range(65_536)), step())
        created = ["created", 0, True, [IDS // 1024, 1, 0], [b"\0\0\1" + b"\1\0\0\0"]]
        refuses("limit of 16,777,214", "created", step(writes=[created]))
        refuses("limit of 16,777,214", "dead", step(dead=[[IDS - 1, 2, 1]]))
        refuses("limit of 64", "deep", DEEP_ARRAYS)
        for name, types, default, row, limit in [("row", TREE, [[]], DEEP_TREE, "limit of 64"),
                                                 ("long", [component(a="string")], [""], [LONG_TEXT], "of 64 MiB")]:
            chunk = b"\1\0\1" + struct.pack("<I", len(packed(row))) + packed(row)
            refuses(limit, name, type_record(types, default),
                    step(writes=[["added", 1, True, [0, 1, 0], [chunk[:2**26], chunk[2**26:]]]]))
        self.refuses(f"limit of {FOUR_GIB} bytes", "dump",
                     self.hollow("large.oecsrec", sealed_recording([]) + b"\x93" + uint64(FOUR_GIB + 1) + uint64(0)))

    def imports(self, limit, name, content):
        self.refuses(limit, "import", self.write(name, content), "-o", "out.oecs")
        self.assertFalse((self.folder / "out.oecs").exists())

    def test_csv(self):
        self.imports("limit of 16,777,214", "rows.csv", "a\n" + "1\n" * (IDS - 1))
        self.imports("limit of 4,096", "columns.csv", "".join(f"c{n}," for n in range(4_096)) + "last\n")
        self.imports("limit of 4,096", "commas.csv", "a," * 2**25 + "a\n")
        self.imports("limit of 64 MiB", "cell.csv", "id,text\n" + "1,a\n" * 1_000 + f"1,{LONG_TEXT}\n")
        self.imports("limit of 64 MiB", "heading.csv", f"id,{LONG_TEXT}\n1,a\n")
        self.refuses(f"limit of {FOUR_GIB} bytes", "import", self.hollow("large.csv", "a\n"), "-o", "out.oecs")
        tree = self.write("tree.oecs", snapshot(TREE, [[]]))
        deep = self.write("deep.csv", f"entity,T.children\n2:v1,{'[' * 100}{']' * 100}\n")
        self.refuses("limit of 64", "import", deep, "--into", tree, "-o", "out.oecs")

    def test_master_memory(self):
        self.imports("limit of 16,777,214", "rows.bytes", database(struct.pack(">BI", 0xDD, IDS) + b"\x91\1" * IDS))
        self.imports("limit of 4,096", "columns.bytes", database(packed([[0] * 4_097])))
        self.imports("limit of 64 MiB", "cell.bytes", database(packed([[LONG_TEXT]])))
        self.imports("limit of 64", "deep.bytes", database(b"\x91\x91" + DEEP_ARRAYS))
        header = packed({f"t{n}": [n, 1] for n in range(65_536)})
        self.imports("limit of 65,535", "tables.bytes", header + b"\x90" * 65_536)
        sizes = msgpack.ExtType(98, packed(2**30) * 5)
        self.imports(f"limit of {FOUR_GIB} bytes", "lz4.bytes", database(packed([sizes, *[bytes(2**30 // 250)] * 5])))

    def test_console_lines_and_queries(self):
        tree = self.write("tree.oecs", snapshot(TREE, [[]]))
        self.refuses("limit of 64", "run", tree, "-e", "add singleton T children=" + "[" * 100_000)
        self.refuses("limit of 64", "run", "tictactoe", "-e", "expect 0 " + "(" * 100_000)
        self.refuses("limit of 64", "run", "tictactoe", "-e", "break " + "!" * 100_000)
        self.refuses("limit of 64", "dump", "tictactoe", "--query", "(" * 100_000)
        self.refuses("limit of 64", "explain", "tictactoe", "2", "!" * 100_000)
        self.refuses("limit of 64 MiB", "run", "tictactoe", "-f", self.write("set", f'set 2 Name.text="{LONG_TEXT}"'))
        self.refuses("limit of 64 MiB", "run", "tictactoe", "-f", self.write("query", f'expect 0 "{LONG_TEXT}"'))
        self.refuses("limit of 256 MiB", "run", "tictactoe", "-f", self.hollow("large", "tick\n"))

    def test_a_full_world_takes_no_more_entities(self):
        ids = {"versions": [b"\0", [IDS - 1, 1]], "alive": [[0, b"\xfe" + b"\xff" * (IDS // 8 - 1)]]}
        full = self.write("full.oecs", snapshot(entities=ids))
        self.refuses("limit of 16,777,214", "run", full, "-e", "create")
        self.refuses("limit of 16,777,214", "import", self.write("a.csv", "a\n1\n"), "--into", full, "-o", "out.oecs")

    def test_messages_to_a_game(self):
        game = self.enterContext(subprocess.Popen([BUILD / "examples/fountain"], env=self.environment,
                                                  stdout=subprocess.PIPE, preexec_fn=cap_memory))
        self.addCleanup(game.terminate)
        game.stdout.readline()
        [path] = (self.folder / "sockets").glob("fountain@*")

        def answer(request):
            with socket.socket(socket.AF_UNIX) as link, link.makefile("rb") as stream:
                link.connect(str(path))
                link.sendall(message("attach", {"protocol": 1, "pause": True}) + request)
                while True:
                    kind, body = msgpack.unpackb(stream.read(struct.unpack(">xI", stream.read(5))[0]))
                    if kind in ("reply", "unfit", "bye"):
                        link.shutdown(socket.SHUT_WR)
                        stream.read()
                        return body.get("error", body.get("reason"))

        for name, (make, limit) in BAD_TYPES.items():
            with self.subTest(name):
                self.assertIn(limit, answer(message("edit", {"id": 1, "types": [type_record(*make())], "edits": []})))
        self.assertIn("limit of 64", answer(message("drain", DEEP_ARRAYS)))
        self.assertIn("limit of 64", answer(message("breakpoints", {"id": 1, "breakpoints": [[1, "(" * 100_000]]})))
        self.assertIsNone(answer(message("drain", {"id": 1})))

    def test_messages_from_a_game(self):
        def refuses(limit, name, news):
            def play():
                with listener.accept()[0] as link:
                    link.sendall(message("hello", {"protocol": 2, "name": "mock", "process": os.getpid()}) + news)
                    while link.recv(4096):
                        pass

            path = str(self.folder / name)
            with socket.socket(socket.AF_UNIX) as listener:
                listener.bind(path)
                listener.listen()
                game = threading.Thread(target=play, daemon=True)
                game.start()
                self.refuses(limit, "run", "--attach", path)

        for name, (make, limit) in BAD_TYPES.items():
            refuses(limit, name, message("type", type_record(*make())))
        refuses("limit of 64", "deep", message("step", DEEP_ARRAYS))
        refuses("limit of 16,777,214", "dead", message("snapshot", {"world": step(dead=[[IDS - 1, 2, 1]])}))


if __name__ == "__main__":
    unittest.main()
