"""What the commands of docs/install.md make is whole, and works wherever it is moved to."""

import os
import re
import sys
import subprocess
import unittest

from support import (BUILD, LISTED_HEADERS, OUTSIDE_GAME, OUTSIDE_TOOL, SOURCE, attempt, run, temporary_folder,
                     write_outside_project)

sys.path.insert(0, str(SOURCE / "tests/docs"))
import run_page


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


class InstalledTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls)
        (cls.folder / "work").mkdir()
        (cls.folder / "work/build").symlink_to(BUILD)
        first_prefix = cls.folder / "home/.local"
        if fault := run_page.first_fault(SOURCE / "docs/install.md", first_prefix / "bin", cls.folder):
            raise AssertionError(fault)
        cls.prefix = first_prefix.rename(cls.folder / "moved élsewhere")
        cls.oecs = cls.prefix / "bin/oecs"
        [cls.deb] = cls.folder.glob("work/*.deb")

    def test_nothing_leads_back_to_the_checkout(self):
        binaries = 0
        for path in (self.prefix / name for name in files_in(self.prefix)):
            text = path.read_bytes().decode(errors="replace")
            if text.startswith("\x7fELF"):
                # All but the debug information, which only names the sources.
                text = run("readelf", "--dynamic", "--string-dump=.rodata", path) + run("ldd", path)
                self.assertNotIn("not found\n", text.rpartition("vdso")[2], path)
                binaries += 1
            for tree in (SOURCE, BUILD):
                self.assertFalse(f"{tree}/" in text, f"{path} names {tree}")
        self.assertGreaterEqual(binaries, 8)

    def test_both_programs_open_every_game_and_sample(self):
        games = [line.split()[0] for line in run(self.oecs, "games").splitlines()]
        self.assertLessEqual({"blackjack", "outpost", "swarm", "tictactoe"}, set(games))
        samples = self.prefix / "share/oecs/samples"
        self.assertEqual(files_in(samples), files_in(SOURCE / "resources/samples"))
        for source in [*games, *samples.iterdir()]:
            with self.subTest(str(source)):
                run(self.oecs, "run", source, "-e", "tick", cwd=self.folder)
                self.assert_window_opens(self.prefix / "bin/oecs-inspector", source, "-e", "tick")

    def assert_window_opens(self, *command):
        picture = self.folder / "window.png"
        result = attempt(*command, "--screenshot", picture, cwd=self.folder,
                         env=os.environ | {"XDG_RUNTIME_DIR": str(self.folder / "runtime")})
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertTrue(picture.read_bytes().startswith(b"\x89PNG"))
        picture.unlink()

    def test_just_the_listed_headers_are_installed(self):
        self.assertEqual(files_in(self.prefix / "include/oecs"), set(LISTED_HEADERS))

    def test_find_package_gives_every_library(self):
        project = write_outside_project(self.folder / "outside", "find_package")
        run("cmake", "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run("cmake", "--build", project / "build")
        self.assertEqual((run(project / "build/mygame"), run(project / "build/tool")), (OUTSIDE_GAME, OUTSIDE_TOOL))
        self.assertIn(f"{self.prefix}/lib", run("ldd", project / "build/tool"))

        with self.subTest("An agent needs neither a session nor the importer"):
            self.assertNotRegex(run("ldd", project / "build/bare"), "liboecs_(debug|tables)")
            sockets = {"OECS_SOCKET_DIR": str(self.folder / "sockets")}
            with subprocess.Popen([project / "build/bare"], stdout=subprocess.PIPE, text=True, env=sockets) as game:
                try:
                    run(self.oecs, "run", "--attach", game.stdout.readline().strip(), "-e", "tick 3")
                    self.assertEqual(game.communicate(timeout=120)[0], "3 ticks\n")
                finally:
                    game.kill()

    def test_the_commands_that_oecs_new_prints_open_the_game(self):
        printed = run(self.oecs, "new", "Zoë's game [2]", cwd=self.folder)
        *building, opening = printed.split("\n\n")[1].splitlines()
        self.assertIn(str(self.prefix), building[0])
        for line in building:
            run("sh", "-c", line, cwd=self.folder, env=os.environ | {"CMAKE_BUILD_TYPE": "Debug"})
        self.assert_window_opens("sh", "-c", f'{opening} -e tick -e "expect 3 Position" "$@"', "sh")

    def test_the_desktop_knows_our_files_and_opens_them(self):
        entry = self.prefix / "share/applications/oecs-inspector.desktop"
        self.assertEqual(run("desktop-file-validate", entry), "")
        keys = dict(line.split("=", 1) for line in entry.read_text().splitlines()[1:])
        self.assertTrue((self.prefix / "bin" / keys["Exec"].split()[0]).is_file())
        self.assertTrue((self.prefix / f"share/icons/hicolor/scalable/apps/{keys['Icon']}.svg").is_file())
        globs = (self.prefix / "share/mime/globs2").read_text()
        magic = (self.prefix / "share/mime/magic").read_bytes()
        for sample in (self.prefix / "share/oecs/samples").iterdir():
            kind = re.search(rf":([^:\n]+):\*\{sample.suffix}$", globs, re.MULTILINE)[1]
            self.assertIn(kind, keys["MimeType"].split(";"))
            signature = re.search(kind.encode() + rb"\]\n>1=..([^\n]+)", magic, re.DOTALL)[1]
            self.assertTrue(sample.read_bytes()[1:].startswith(signature))

    def test_the_deb_holds_what_is_installed(self):
        run("dpkg-deb", "--extract", self.deb, self.folder / "root")
        caches = re.compile(r"share/mime/(?!packages/)|share/applications/.*\.cache")
        installed = {f"usr/{name}" for name in files_in(self.prefix) if not caches.match(name)}
        self.assertEqual(files_in(self.folder / "root"), installed)
        self.assertEqual(run(self.folder / "root/usr/bin/oecs", "games"), run(self.oecs, "games"))
        for line in run("dpkg-deb", "--contents", self.deb).splitlines():
            self.assertRegex(line, r"^(l.{9}|.rw.r-.r-.) root/root ")

    def test_the_deb_depends_on_what_is_linked_imported_and_drawn_with(self):
        depends = {item.split()[0] for item in run("dpkg-deb", "--field", self.deb, "Depends").split(",")}
        qml = "".join(path.read_text() for part in ("qml", "games", "resources") for path in SOURCE.glob(f"{part}/**/*.qml"))
        imported = {"qml6-module-" + name.lower().replace(".", "-") for name in re.findall(r"\nimport (Qt[\w.]+)", qml)}
        # What ./run installs for the window to start.
        listed = run("bash", "-c", """eval "$(sed -n '/^packages=(/,/^)/p' "$0")"; echo "${packages[@]}" """, SOURCE / "run")
        loaded = {name for name in listed.split() if re.match("qml6-|fonts-|qt6-qpa|libqt6", name)}
        self.assertGreater(min(len(imported), len(loaded)), 3)
        self.assertEqual((imported | loaded | {"libc6", "libstdc++6", "libqt6quick6"}) - depends, set())
        self.assertEqual([name for name in depends if name.endswith("-dev")], [])
        # Each is a real package, since this machine has it.
        run("dpkg-query", "--show", *depends)


if __name__ == "__main__":
    unittest.main()
