"""The installed headers are those that the manual needs, and compile without a warning with both our compilers."""

import re
import shutil
import unittest

from support import LISTED_HEADERS, SOURCE, run, temporary_folder

ENGINE = SOURCE / "engine"
HEADERS = sorted(f"oecs/{name}" for name in LISTED_HEADERS)
# These need EnTT, and the tests in tests/engine/foreign compile them with both compilers.
WITH_ENTT = {"oecs/entt.hpp", "oecs/foreign/entt_world.hpp"}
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


def includes(header: str) -> set[str]:
    return set(re.findall(r"^#\s*include <(oecs/.+)>", (ENGINE / header).read_text(), re.MULTILINE))


def named_by_the_manual() -> set[str]:
    pages = [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]
    return {header for page in pages for header in re.findall(r"<(oecs/[\w/]+\.hpp)>", page.read_text())}


class HeadersTest(unittest.TestCase):
    def test_no_listed_header_includes_an_unlisted_one(self):
        unlisted = [f"{header} includes {other}" for header in HEADERS for other in includes(header) - set(HEADERS)]
        self.assertEqual(unlisted, [], "cut the include, or add the header to packaging/headers.txt")

    def test_the_list_has_what_the_manual_names_and_nothing_that_those_do_not_need(self):
        needed, waiting = set(), named_by_the_manual()
        while waiting:
            needed |= waiting
            waiting = {other for header in waiting for other in includes(header)} - needed
        self.assertEqual(set(HEADERS), needed)

    def compile(self, compiler, headers):
        if not shutil.which(compiler):
            self.skipTest(f"{compiler} is not installed")
        source = temporary_folder(type(self)) / "headers.cpp"
        source.write_text("".join(f"#include <{header}>\n" for header in headers if header not in WITH_ENTT))
        run(compiler, *FLAGS, f"-I{ENGINE}", source)

    def test_all_compile_together(self):
        self.assertLessEqual({"oecs/oecs.hpp", "oecs/remote/attach.hpp"}, {str(header) for header in HEADERS})
        for compiler, headers in (("g++-12", HEADERS), ("clang++-16", HEADERS[::-1])):
            with self.subTest(compiler):
                self.compile(compiler, headers)

    def test_each_compiles_alone(self):
        proven = compiled_first()
        for header in (header for header in HEADERS if header not in proven | WITH_ENTT):
            with self.subTest(str(header)):
                self.compile("g++-12", [header])


if __name__ == "__main__":
    unittest.main()
