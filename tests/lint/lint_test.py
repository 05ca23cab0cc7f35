"""The gameplay checks, through each tool that offers them. In cases/, "<- CODE" marks the lines that must be flagged."""

import json
import os
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from support import BUILD, SOURCE, attempt, run, temporary_folder

OECS = BUILD / "bin/oecs"
PLUGINS = BUILD / "lib/oecs"
FLAGS = ["-std=c++20", "-isystem", str(BUILD / "include")]

SCRIPT = """#include <oecs/types/behaviour.hpp>

#include <vector>

int total(const std::vector<int>& values);

struct Counter {
    int count = 0;

    void tick() {
        std::vector<int> near;
        near.push_back(count);
        near.push_back(near[0]);
        std::vector<float> sized(4);
        for (const int one : near) {
            [&] { count += one + static_cast<int>(sized.size()); }();
        }
        std::vector<int> passed;
        passed.push_back(total(passed));
        std::vector<std::vector<int>> nested(2);
    }
};
OECS_BEHAVIOUR(Counter, count);
"""


def marked(file: Path) -> list[tuple[int, str]]:
    lines = enumerate(file.read_text().splitlines(), 1)
    return [(number, found[1]) for number, line in lines if (found := re.search(r"<- (ENG\d+)$", line))]


def flagged(output: str, severity: str = "warning|error") -> list[tuple[int, str]]:
    found = re.findall(rf"^.*:(\d+):\d+: (?:{severity}): .* \[oecs-(ENG\d+)\]$", output, re.MULTILINE)
    return sorted((int(line), code) for line, code in found)


class LintTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls) / "my café"
        shutil.copytree(SOURCE / "tests/lint/cases", cls.folder)

    def write(self, name: str, text: str) -> Path:
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(text)
        return file

    def check_case(self, name: str, status: int) -> str:
        result = attempt(OECS, "lint", self.folder / name)
        self.assertEqual(result.stderr, "")
        self.assertEqual(flagged(result.stdout), marked(self.folder / name))
        self.assertEqual(result.returncode, status)
        return result.stdout

    def test_eng0001_flags_allocation_in_a_tick_and_its_helpers(self):
        self.assertIn("note: reached from here", self.check_case("allocation.cpp", 1))

    def test_eng0002_flags_fields_of_behaviours_and_script_components(self):
        self.check_case("fields.cpp", 1)

    def test_eng0003_flags_waiting_in_every_kind_of_system(self):
        self.check_case("blocking.cpp", 1)

    def test_eng0004_only_warns_of_changes_through_aliases_and_containers(self):
        self.check_case("managed.cpp", 0)

    def test_settings_turn_eng0005_on_and_change_other_severities(self):
        output = self.check_case("strict/uses.cpp", 1)
        self.assertEqual([code for _, code in flagged(output, "warning")], ["ENG0003"])

    def test_fix_makes_temp_lists_of_only_those_vectors_that_can_be(self):
        file = self.write("fixable.cpp", SCRIPT)
        result = attempt(OECS, "lint", "--fix", file)
        expected = SCRIPT.replace("std::vector<int> near", "oecs::TempList<int> near")
        expected = expected.replace("std::vector<float>", "oecs::TempList<float>")
        expected = expected.replace("#include <vector>", "#include <oecs/types/temp_list.hpp>\n#include <vector>")
        self.assertEqual(file.read_text(), expected)
        self.assertEqual((result.returncode, result.stderr), (1, f"{file}: fixed 3 of 5\n"))
        self.assertEqual(flagged(result.stdout), [(20, "ENG0001"), (21, "ENG0001")])

    def test_a_file_that_does_not_compile_is_refused_and_left_alone(self):
        text = SCRIPT.replace("near[0]", "cont")
        file = self.write("broken.cpp", text)
        result = attempt(OECS, "lint", "--fix", file)
        self.assertEqual((result.returncode, file.read_text()), (2, text))
        self.assertIn(f"{file}:13:24: error: use of undeclared identifier 'cont'", result.stderr)

    def test_bad_input_is_named(self):
        file = self.write("misspelt/a.cpp", "")
        settings = self.write("misspelt/.oecs-lint", "ENG0001 = off\nENG0004 = loud\n")
        for arguments, environment, message in [
            ([file], {}, f"{settings}, line 2: expected one of ENG0001 to ENG0005"),
            ([file, "absent.cpp"], {}, "absent.cpp is not a file"),
            ([file, "-p", self.folder], {}, "there is no compile_commands.json in"),
            ([file], {"PATH": str(self.folder)}, "install clang-tidy-16"),
        ]:
            result = attempt(OECS, "lint", *arguments, env=os.environ | environment)
            self.assertEqual(result.returncode, 2)
            self.assertIn(message, result.stderr)

    def test_flags_come_from_the_build_even_with_options_and_precompiled_headers_for_gcc(self):
        file = self.write("project/a.cpp", f"#ifdef WANTED\n{SCRIPT}#endif\n")
        forced = self.write("project/forced.hpp", "#define WANTED\n")
        run("g++", *FLAGS, forced)
        command = ["g++", *FLAGS, "-include", str(forced), "-fno-gnu-unique", "-Wlogical-op", "-Werror", str(file)]
        entry = {"directory": str(self.folder), "file": str(file), "command": shlex.join(command)}
        self.write("project/build/compile_commands.json", json.dumps([entry]))
        result = attempt(OECS, "lint", file)
        self.assertEqual((result.returncode, len(flagged(result.stdout)), result.stderr), (1, 5, ""))

    def test_clang_tidy_loads_the_checks_and_chooses_among_them(self):
        file = self.folder / "strict/uses.cpp"
        plugin = f"--load={PLUGINS / 'liboecs_tidy.so'}"
        result = attempt("clang-tidy-16", plugin, "--checks=-*,oecs-ENG0005", file, "--", *FLAGS)
        self.assertEqual(flagged(result.stdout), [mark for mark in marked(file) if mark[1] == "ENG0005"])

    def test_clangd_flags_text_that_is_not_saved_and_offers_the_fix(self):
        file = self.write("typed/a.cpp", "")
        self.write("typed/compile_flags.txt", "\n".join(FLAGS))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([BUILD / "bin/oecs-clangd"], **pipes) as clangd:

            def send(**message):
                body = json.dumps({"jsonrpc": "2.0", **message}).encode()
                clangd.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
                clangd.stdin.flush()

            abilities = {"textDocument": {"publishDiagnostics": {"codeActionsInline": True}}}
            send(id=1, method="initialize", params={"capabilities": abilities})
            document = {"uri": file.as_uri(), "languageId": "cpp", "version": 1, "text": SCRIPT}
            send(method="textDocument/didOpen", params={"textDocument": document})
            message = {}
            while message.get("method") != "textDocument/publishDiagnostics":
                length = int(clangd.stdout.readline().split(b":")[1])
                message = json.loads(clangd.stdout.read(length + 2))
            clangd.kill()
        shown = message["params"]["diagnostics"]
        self.assertEqual([one["range"]["start"]["line"] + 1 for one in shown], [12, 13, 14, 19, 20])
        self.assertIn("[oecs-ENG0001]", shown[0]["message"])
        self.assertIn("oecs::TempList", json.dumps(shown[0]["codeActions"]))

    def test_the_games_and_a_new_project_come_out_clean(self):
        run(OECS, "new", self.folder / "fresh")
        self.assertEqual(run(OECS, "lint", *(self.folder / "fresh").rglob("*.cpp")), "")
        games = set((SOURCE / "games").rglob("*.cpp"))
        if "/games/moths/" not in (BUILD / "compile_commands.json").read_text():
            print("The moths are left out, because they need EnTT.")
            games -= set((SOURCE / "games/moths").rglob("*.cpp"))
        self.assertEqual(run(OECS, "lint", "-p", BUILD, *sorted(games)), "")


if __name__ == "__main__":
    unittest.main()
