"""The code of the released manual builds against the installed headers alone, and does what that manual says."""

import os
import subprocess
import sys
import time
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "install"))
from support import BUILD, attempt, run, temporary_folder

PROJECT = Path(__file__).resolve().parent / "manual_1_0"
OECS = BUILD / "bin/oecs"
INSPECTOR = BUILD / "bin/oecs-inspector"


class ManualTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls)
        cls.built = cls.folder / "build"
        os.environ["OECS_SOCKET_DIR"] = str(cls.folder / "sockets")
        os.environ["XDG_RUNTIME_DIR"] = str(cls.folder / "runtime")
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        run("cmake", "--install", BUILD, "--component", "libraries", "--prefix", cls.folder / "prefix")
        run("cmake", "-S", PROJECT, "-B", cls.built, f"-DCMAKE_PREFIX_PATH={cls.folder / 'prefix'}",
            "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG=")
        run("cmake", "--build", cls.built)

    def output(self, *command):
        return run(*command, cwd=self.folder, timeout=300)

    def start_game(self, name, *command):
        """Returns the socket of a game that runs until the test ends."""
        game = self.enterContext(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        self.addCleanup(game.kill)
        while f"{name}@{game.pid}" not in self.output(OECS, "games", "--running"):
            self.assertIsNone(game.poll())
            time.sleep(0.05)
        return self.folder / f"sockets/{name}@{game.pid}.sock"

    def test_the_examples_and_names_hold_their_assertions(self):
        self.output(self.built / "guides")
        self.output(self.built / "pages", "prose", self.built / "dungeon/libdungeon.so")

    def test_the_whole_programs_print_what_their_pages_show(self):
        self.assertEqual(self.output(self.built / "pages", "quickstart"),
                         "Entity(2:v1) is at 2, 0\nEntity(2:v1) is at 4, 1\nEntity(2:v1) is at 2, 0\n")
        self.assertEqual(self.output(self.built / "pages", "patrol"),
                         "step 1: gate\nstep 2: keep\nstep 3: well\npaid after two ticks: 8\npaid after the load: 4\n")

    def test_the_rocket_is_attached_to(self):
        self.start_game("rocket", self.built / "pages", "rocket")
        self.output(self.built / "pages", "attach")
        self.output(OECS, "run", "--attach", "rocket", "-e", "set 2 Fuel.left=500", "-e", "tick 3",
                    "-e", "expect 1 Fuel.left == 497")

    def test_the_new_project_plays_and_passes_its_test(self):
        self.output(self.built / "mygame/mygame_test")
        self.assertRegex(self.output(self.built / "mygame/mygame_play", "60"), r"^tick 60, bounces: \d+\n$")
        self.output(OECS, "run", self.built / "mygame/libmygame.so", "-e", "AddBall x=10 y=20", "-e", "tick",
                    "-e", "expect 4 Position")

    @unittest.skipUnless(INSPECTOR.exists(), "the inspector is not built")
    def test_the_views_load_without_a_warning(self):
        for module in ("mygame/libmygame.so", "dungeon/libdungeon.so"):
            result = attempt(INSPECTOR, self.built / module, "-e", "tick", "--panel", "Game",
                             "--screenshot", self.folder / "view.png")
            self.assertEqual((result.returncode, result.stderr), (0, ""), module)

    def test_the_protocol_client_is_served(self):
        socket = self.start_game("fountain", BUILD / "examples/fountain")
        self.assertRegex(self.output(sys.executable, PROJECT / "client.py", socket),
                         r"^attached to fountain\ntick \d+: Gust push=2.5 ran\n.+\n"
                         r"\{'gravity': 1.5, 'wind': -4.0\}\nthen Fall ran\n$")


if __name__ == "__main__":
    unittest.main()
