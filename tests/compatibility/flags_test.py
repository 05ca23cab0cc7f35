"""Every flag that a release has had is still taken, with or without a value as it was then."""

import os
import re
import subprocess
import unittest
from pathlib import Path

BUILD = Path(os.environ["OECS_BUILD_DIR"])


def promised(program):
    for file in sorted(Path(__file__).parent.glob("flags_*.txt")):
        for line in file.read_text().splitlines():
            command, _, flags = line.partition(": ")
            if command.split()[0] == program:
                yield command.split()[1:], flags.split()


def run(program, *arguments):
    return subprocess.run([BUILD / "bin" / program, *arguments], capture_output=True, text=True, timeout=120)


class FlagsTest(unittest.TestCase):
    def test_the_command_line(self):
        commands = list(promised("oecs"))
        self.assertGreater(len(commands), 10)
        for subcommand, flags in commands:
            # Its help is written from what its parser takes.
            text = run("oecs", *subcommand, "--help").stdout
            self.assertIn(" ".join(["Usage: oecs", *subcommand, "[OPTIONS]"]), text)
            listed = re.findall(r"^  (-\S+)( [A-Z])?", text, re.MULTILINE)
            taken = {name + "=" * bool(value) for names, value in listed for name in names.split(",")}
            self.assertEqual(set(flags) - taken, set(), subcommand)

    @unittest.skipUnless((BUILD / "bin/oecs-inspector").exists(), "the inspector is not built")
    def test_the_inspector(self):
        flags = [flag for _, listed in promised("oecs-inspector") for flag in listed]
        self.assertIn("--attach=", flags)
        for flag in flags:
            with self.subTest(flag):
                # It is parsed before it is judged, so the complaint about what follows shows that it was taken.
                result = run("oecs-inspector", *([flag[:-1], "x"] if flag.endswith("=") else [flag]), "a", "b")
                self.assertIn('only one source can be opened, but "b" follows "a"', result.stderr)

    def test_the_build_options(self):
        options = {option for _, listed in promised("cmake") for option in listed}
        self.assertIn("OECS_SHARED", options)
        known = re.findall(r"^(\w+):BOOL=", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
        self.assertEqual(options - set(known), set())


if __name__ == "__main__":
    unittest.main()
