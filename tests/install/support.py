"""What the tests of the routes into oecs share. OECS_BUILD_DIR names the build under test."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OECS_BUILD_DIR", SOURCE / "build"))

# The headers that are installed, as paths below engine/oecs.
LISTED_HEADERS = re.findall(r"^[^#\n].*", (SOURCE / "packaging/headers.txt").read_text(), re.MULTILINE)

# What the programs of the outside project print.
OUTSIDE_GAME = "tick 2, View.qml\n"
OUTSIDE_TOOL = "3 turns\n"


def attempt(*command, **options) -> subprocess.CompletedProcess:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="surrogateescape", **options)


def run(*command, **options) -> str:
    """The output of a command that must succeed."""
    result = attempt(*command, **options)
    if result.returncode != 0:
        raise AssertionError(f"{command} ended with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def temporary_folder(test: type[unittest.TestCase]) -> Path:
    """Lasts until the last test of that class has run."""
    return Path(test.enterClassContext(tempfile.TemporaryDirectory(prefix="oecs-test-"))).resolve()


def build_setting(name: str) -> str:
    found = re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found[1] if found else ""


def write_outside_project(folder: Path, route: str, url: str = "") -> Path:
    """A project that gets oecs with the lines of docs/install.md that mention `route`."""
    blocks = re.findall(r"^```cmake\n(.*?)^```$", (SOURCE / "docs/install.md").read_text(), re.MULTILINE | re.DOTALL)
    lines = next(block for block in blocks if route in block)
    shutil.copytree(SOURCE / "tests/install/outside", folder)
    (folder / "route.cmake").write_text(re.sub(r"GIT_REPOSITORY [^\s)]+", f"GIT_REPOSITORY {url}", lines))
    return folder
