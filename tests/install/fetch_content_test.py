"""FetchContent gives an outside project the libraries, and asks of it only what it uses."""

import os
import shutil
import unittest

from support import (OUTSIDE_GAME, OUTSIDE_TOOL, SOURCE, attempt, build_setting, run, temporary_folder,
                     write_outside_project)


class FetchContentTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls)
        # Made of the files as they are now, committed or not.
        repository = cls.folder / "oecs"
        shutil.copytree(SOURCE, repository, ignore=shutil.ignore_patterns(".*", "build", "build-*"), symlinks=True)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
        environment = {"PATH": os.environ["PATH"]}
        for words in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "All"]):
            run(*git, *words, env=environment)
        cls.project = write_outside_project(cls.folder / "outside", "FetchContent", repository.as_uri())
        cls.fetched = cls.folder / "fetched/oecs-src"

        # On a machine that has nothing but the engine's two headers.
        cls.bare = cls.folder / "bare"
        hidden = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "LIBRARY", "PACKAGE")]
        found = [f"-D{name}={build_setting(name)}" for name in ("OECS_MSGPACK_INCLUDE_DIR", "OECS_XXHASH_INCLUDE_DIR")]
        run("cmake", "-G", "Ninja", "-S", cls.project, "-B", cls.bare, "-DENGINE_ONLY=ON", *hidden, *found,
            f"-DCMAKE_FIND_ROOT_PATH={cls.folder / 'nothing'}", f"-DFETCHCONTENT_BASE_DIR={cls.fetched.parent}")

    def test_a_user_of_the_engine_builds_nothing_else(self):
        words = run("ninja", "-C", self.bare, "-t", "commands", "all").split()
        targets = {word.split("CMakeFiles/")[1].split(".dir/")[0] for word in words if ".dir/" in word}
        self.assertEqual(targets, {"mill", "mygame", "oecs_engine"})
        self.assertIn("Total Tests: 0", run("ctest", "--test-dir", self.bare, "-N"))
        self.assertNotIn("Qt6", (self.bare / "CMakeCache.txt").read_text())

    def test_the_users_installation_gets_nothing_of_ours(self):
        run("cmake", "--install", self.bare, "--prefix", self.folder / "prefix")
        self.assertFalse((self.folder / "prefix").exists())

    def test_a_library_that_lacks_something_names_the_package(self):
        result = attempt("ninja", "-C", self.bare, "-j1", "oecs_probe_lacks_libdw")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("oecs::probe needs libdw, which was not found. Install it (Debian: libdw-dev)", result.stdout)
        self.assertIn("oecs::probe needs libdw", run("ninja", "-C", self.bare, "-t", "commands", "oecs_debug"))

    def test_the_libraries_and_a_game_work_without_qt(self):
        build = self.fetched / "build"
        run("cmake", "-G", "Ninja", "-S", self.project, "-B", build, "-DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON",
            f"-DFETCHCONTENT_SOURCE_DIR_OECS={self.fetched}")
        run("cmake", "--build", build, "--parallel", "2")
        self.assertEqual((run(build / "mygame"), run(build / "tool")), (OUTSIDE_GAME, OUTSIDE_TOOL))
        self.assertIn("libmill.so", run("ldd", build / "mygame"))

        with self.subTest("A game can be shipped as one file"):
            run("cmake", build, "-DOECS_SHARED=OFF")
            run("cmake", "--build", build, "--parallel", "2", "--target", "mygame")
            self.assertEqual(run(build / "mygame"), OUTSIDE_GAME)
            self.assertNotRegex(run("ldd", build / "mygame"), "liboecs|libmill")


if __name__ == "__main__":
    unittest.main()
