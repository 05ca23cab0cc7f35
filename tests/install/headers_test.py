"""The public headers compile without a warning, with both compilers that we support."""

import shutil
import unittest

from support import SOURCE, run, temporary_folder

ENGINE = SOURCE / "engine"
HEADERS = sorted(path.relative_to(ENGINE) for path in ENGINE.rglob("*.hpp") if "detail" not in path.parts[-3:])
FLAGS = ["-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wnon-virtual-dtor", "-Werror"]


def first_includes() -> set[str]:
    """The headers that the build itself compiles with nothing before them."""
    found = set()
    for source in ENGINE.rglob("*.cpp"):
        includes = [line for line in source.read_text().splitlines() if line.startswith("#include")]
        found.update(line.split()[1].strip('<>"') for line in includes[:1])
    return found


class HeadersTest(unittest.TestCase):
    def compile(self, compiler, headers):
        if not shutil.which(compiler):
            self.skipTest(f"{compiler} is not installed")
        source = temporary_folder(type(self)) / "headers.cpp"
        source.write_text("".join(f"#include <{header}>\n" for header in headers))
        run(compiler, *FLAGS, f"-I{ENGINE}", source)

    def test_all_compile_together(self):
        self.assertGreater(len(HEADERS), 100)
        for compiler, headers in (("g++-12", HEADERS), ("clang++-16", HEADERS[::-1])):
            with self.subTest(compiler):
                self.compile(compiler, headers)

    def test_each_compiles_alone(self):
        proven = first_includes()
        for header in (header for header in HEADERS if str(header) not in proven):
            with self.subTest(str(header)):
                self.compile("g++-12", [header])


if __name__ == "__main__":
    unittest.main()
