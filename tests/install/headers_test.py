"""The public headers compile without a warning, with both compilers that we support."""

import re
import shutil
import unittest

from support import SOURCE, run, temporary_folder

ENGINE = SOURCE / "engine"
HEADERS = sorted(path.relative_to(ENGINE) for path in ENGINE.glob("oecs/**/*.hpp") if "detail" not in path.parts[-3:])
FLAGS = ["-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wnon-virtual-dtor", "-Werror"]


def compiled_first() -> set[str]:
    """The headers that some source begins with, so that the linter compiles them with nothing before them."""
    found = set()
    files = [file for part in ("engine", "games", "tests") for file in (SOURCE / part).rglob("*.cpp")]
    while files:
        first = re.search(r"^#include <(oecs/.+)>|^#include", files.pop().read_text(), re.MULTILINE)
        if first and first[1] and first[1] not in found:
            found.add(first[1])
            files.append(ENGINE / first[1])
    return found


class HeadersTest(unittest.TestCase):
    def compile(self, compiler, headers):
        if not shutil.which(compiler):
            self.skipTest(f"{compiler} is not installed")
        source = temporary_folder(type(self)) / "headers.cpp"
        source.write_text("".join(f"#include <{header}>\n" for header in headers))
        run(compiler, *FLAGS, f"-I{ENGINE}", source)

    def test_all_compile_together(self):
        self.assertLessEqual({"oecs/oecs.hpp", "oecs/remote/attach.hpp"}, {str(header) for header in HEADERS})
        for compiler, headers in (("g++-12", HEADERS), ("clang++-16", HEADERS[::-1])):
            with self.subTest(compiler):
                self.compile(compiler, headers)

    def test_each_compiles_alone(self):
        proven = compiled_first()
        for header in (header for header in HEADERS if str(header) not in proven):
            with self.subTest(str(header)):
                self.compile("g++-12", [header])


if __name__ == "__main__":
    unittest.main()
