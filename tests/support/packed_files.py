"""Snapshots and recordings put together by hand, as docs/formats.md has them, and the program that reads them."""

import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import msgpack
import xxhash

BUILD = Path(os.environ.get("OECS_BUILD_DIR", Path(__file__).resolve().parents[2] / "build"))


def uint64(number):
    return struct.pack(">BQ", 0xCF, number)


def packed(value):
    """Bytes stand for themselves."""
    return value if isinstance(value, bytes) else msgpack.packb(value)


def sealed_snapshot(entries):
    """From the entries between `size` and `checksum`."""
    start = bytes([0x84 + len(entries)]) + b"".join(map(packed, ["format", "oecs-snapshot", "version", 1, "size"]))
    rest = b"".join(packed(key) + packed(value) for key, value in entries.items()) + packed("checksum") + b"\xcf"
    covered = start + uint64(len(start) + 9 + len(rest) + 8) + rest
    return covered + struct.pack(">Q", xxhash.xxh3_64_intdigest(covered))


def sealed_recording(bodies):
    records = [packed({"format": "oecs-recording", "version": 1})]
    for position, body in enumerate(map(packed, bodies)):
        records += [b"\x93", uint64(len(body)), uint64((xxhash.xxh3_64_intdigest(body) + position) % 2**64), body]
    return b"".join(records)


class ProgramTest(unittest.TestCase):
    """Runs `oecs` in a folder of its own."""

    maxDiff = 2000

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="oecs-test-")))
        self.environment = os.environ | {"OECS_SOCKET_DIR": str(self.folder / "sockets")}

    def write(self, name, content):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def attempt(self, *arguments, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.run([BUILD / "bin/oecs", *arguments], cwd=self.folder, env=self.environment, encoding="utf-8",
                              errors="surrogateescape", **options)

    def oecs(self, *arguments):
        """The output of a command that succeeds with no warning."""
        result = self.attempt(*arguments)
        self.assertEqual((result.returncode, result.stderr), (0, ""), (arguments, result.stdout[:2000]))
        return result.stdout
