"""What the adapter does not support is refused at compile time, with the reason."""

import os
import unittest
from pathlib import Path

from support import SOURCE, attempt, temporary_folder

ENTT = next(up / "include" for up in Path(os.environ["EnTT_DIR"]).parents if (up / "include/entt").is_dir())
INCLUDE = "#include <oecs/entt.hpp>\n"


class RefusalsTest(unittest.TestCase):
    def compile(self, text: str, *flags: str):
        source = temporary_folder(type(self)) / "game.cpp"
        source.write_text(text)
        return attempt("g++", "-std=c++17", f"-I{SOURCE / 'engine'}", *flags, source)

    def assert_refused(self, reason: str, text: str, *flags: str):
        result = self.compile(text, *flags)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn(reason, result.stderr)

    def test_an_older_entt(self):
        older = temporary_folder(type(self))
        (older / "entt.hpp").write_text("#define ENTT_VERSION_MAJOR 3\n#define ENTT_VERSION_MINOR 9\n")
        if attempt("g++", "-E", "-xc++", "-include", "entt/fwd.hpp", os.devnull).returncode == 0:
            self.skipTest("EnTT is installed in the system, and would be found first")
        self.assert_refused("oecs needs EnTT 3.10 or newer", INCLUDE, "-E", f"-I{older}")
        self.assert_refused("cannot find EnTT", INCLUDE, "-E")

    def test_another_standard_library(self):
        for flag in ("-D_GLIBCXX_DEBUG", "-D_GLIBCXX_USE_CXX11_ABI=0"):
            self.assert_refused("the containers of libstdc++ only", INCLUDE, "-E", f"-I{ENTT}", flag)

    def test_an_older_language(self):
        self.assert_refused("needs C++17", INCLUDE, "-E", f"-I{ENTT}", "-std=c++14")

    def test_entities_of_another_size(self):
        game = 'enum class Big : std::uint64_t {};\nentt::basic_registry<Big> r;\noecs::EnttDebugger d{r, "big"};\n'
        self.assert_refused("20 bits of id and 12 of version", INCLUDE + game, "-fsyntax-only", f"-I{ENTT}")


if __name__ == "__main__":
    unittest.main()
