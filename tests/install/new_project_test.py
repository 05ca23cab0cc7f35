"""`oecs new` writes a project for any name, and harms nothing that is there."""

import os
import re
import resource
import shlex
import signal
import unittest

from support import BUILD, SOURCE, attempt, run, temporary_folder

OECS = BUILD / "bin/oecs"
TEMPLATE = SOURCE / "resources/new-project"

# A folder, its game and its namespace.
NAMES = [
    ("dungeon", "dungeon", "dungeon_game"),
    ("deep/down/MyGame/", "MyGame", "mygame"),
    ("mygame-2", "mygame-2", "mygame_2_game"),
    ("Café noir (v1.2)", "Cafe_noir_v1_2", "cafe_noir_v1_2_game"),
    ("2048", "2048", "game_2048"),
    ("class", "class", "class_game"),
    ("test", "my_test", "my_test_game"),
    ("all", "my_all", "my_all_game"),
    ("debug", "my_debug", "my_debug_game"),
    ("PRIVATE", "private", "private_game"),
    ("swarm", "my_swarm", "my_swarm_game"),
    ("遊戲", "game", "game"),
    ("-rf", "rf", "rf_game"),
    ("it's \"$(odd)\"\n`too`", "it_s_odd_too", "it_s_odd_too_game"),
    (os.fsdecode(b"bad\xc3"), "bad", "bad_game"),
    ("x" * 255, "x" * 64, "x" * 64 + "_game"),
]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class NewProjectTest(unittest.TestCase):
    def setUp(self):
        self.folder = temporary_folder(type(self))

    def assert_refused(self, name, cause, **options):
        before = sorted(self.folder.rglob("*")), contents(self.folder)
        result = attempt(OECS, "new", name, cwd=self.folder, **options)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (2, "", f"oecs: {cause}\n"))
        self.assertEqual((sorted(self.folder.rglob("*")), contents(self.folder)), before)

    def test_it_writes_the_template(self):
        run(OECS, "new", "mygame", cwd=self.folder)
        self.assertEqual(contents(self.folder / "mygame"), contents(TEMPLATE))

    def test_an_empty_current_folder_gives_its_name(self):
        (self.folder / "here").mkdir()
        self.assertIn('Wrote the game "here"', run(OECS, "new", ".", cwd=self.folder / "here"))
        self.assertTrue((self.folder / "here/CMakeLists.txt").is_file())

    def test_any_folder_gives_names_that_cmake_takes_and_commands_that_a_shell_does(self):
        parent = "cmake_minimum_required(VERSION 3.25)\nproject(parent CXX)\nenable_testing()\n"
        for name, game, scope in NAMES:
            with self.subTest(ascii(name)):
                printed = run(OECS, "new", "--", name, cwd=self.folder)
                code = (self.folder / name / "game.cpp").read_text()
                self.assertEqual(re.search(r"namespace (\S+) \{", code)[1], scope)
                self.assertIn(f'OECS_GAME(Game, "{game}")', code)
                self.assertIn(f"{scope}::Score", (self.folder / name / "main.cpp").read_text())
                words = shlex.split(printed.split("\n\n")[1])
                named = words[words.index("-S") + 1]
                self.assertFalse(named.startswith("-"))
                self.assertTrue((self.folder / named).samefile(self.folder / name))
                (self.folder / name).rename(self.folder / f"{game}.d")
                parent += f"add_subdirectory({game}.d)\n"
        (self.folder / "CMakeLists.txt").write_text(parent)
        run("cmake", "-S", self.folder, "-B", self.folder / "build", f"-DCMAKE_PREFIX_PATH={BUILD}")

    def test_the_contents_of_a_script_and_its_headers_decide_which_code_runs(self):
        project = self.folder / "Zoë's $5 game [2]"
        run(OECS, "new", project)
        script, header = project / "scripts/gravity.cpp", project / "pull.hpp"
        header.write_text("// As built.\n")
        script.write_text(script.read_text() + '#include "../pull.hpp"\n')
        run("cmake", "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={BUILD}", "-DCMAKE_BUILD_TYPE=Debug")
        run("cmake", "--build", project / "build", "--target", "Zoe_s_5_game_2")

        def play(**variables):
            return attempt(OECS, "run", project / "build/libZoe_s_5_game_2.so", "--scripts", project / "scripts",
                           "-e", "tick", env=os.environ | variables)

        os.utime(script)
        self.assertEqual(play(OECS_CXX="no-compiler-is-needed").returncode, 0)
        for changed in (header, script):
            built = changed.read_text()
            changed.write_text(built + "#error changed\n")
            os.utime(changed, (0, 0))
            self.assertRegex(play().stderr, rf"{changed.name}:\d+:\d+: error: #error changed")
            changed.write_text(built)
        self.assertIn("behaviour Gravity\n", (project / "build/libZoe_s_5_game_2.so.scripts").read_text())

    def test_a_path_that_cmake_cannot_build_in_is_warned_of(self):
        for name, warned in (("a;b", True), ("c#/game", True), ("it's [1] é", False)):
            result = attempt(OECS, "new", name, cwd=self.folder)
            self.assertEqual((result.returncode, "CMake cannot build" in result.stderr), (0, warned))

    def test_what_is_there_is_left_alone(self):
        (self.folder / "used").mkdir()
        (self.folder / "used/.notes").write_text("mine")
        full = "the folder is not empty; name a new or empty one"
        self.assert_refused("used", f"cannot write a project to used: {full}")
        self.assert_refused("absent/../used", f"cannot write a project to absent/../used: {full}")
        self.assert_refused("used/.notes", "cannot write a project to used/.notes: it is a file, not a folder")
        self.assert_refused("", "DIR is empty; name a folder, as in oecs new mygame")

    def test_a_failed_write_leaves_nothing(self):
        def allow_only_small_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.assert_refused("a/b", "cannot write a project to a/b: File too large", preexec_fn=allow_only_small_files)


if __name__ == "__main__":
    unittest.main()
