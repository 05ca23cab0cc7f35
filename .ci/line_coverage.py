"""Measures which lines of engine/oecs the tests reach without the window. Start it through ./run coverage.

A line counts if GCC emits code for it at -O0, in a source or a header, and nothing is excluded: inline functions that
nobody calls count, as do those that run only in the compiler, and closing braces that only an exception passes. A
template counts once something instantiates it. A line is reached if any program ran it and then exited, so one that
was killed adds nothing.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from layers import PARTS, SHIPPED_PARTS

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build-coverage"
SOURCES = ROOT / "engine" / "oecs"
LEAST_PERCENT = 95

# For each file, whether each of its lines was reached.
Coverage = dict[Path, dict[int, bool]]


def build() -> None:
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
    subprocess.run(["cmake", "--preset", "coverage"], cwd=ROOT, check=True)
    subprocess.run(["cmake", "--build", "--preset", "coverage", "--parallel", jobs], cwd=ROOT, check=True)
    # Objects whose sources have gone would still be counted.
    subprocess.run(["ninja", "-t", "cleandead"], cwd=BUILD, check=True)


def tests_pass() -> bool:
    for counts in BUILD.rglob("*.gcda"):
        counts.unlink()
    command = ["ctest", "--preset", "coverage", "--parallel", str(os.cpu_count())]
    return subprocess.run(command, cwd=ROOT).returncode == 0


def read_report(object_file: Path) -> Any:
    command = ["gcov", "--json-format", "--stdout", str(object_file)]
    return json.loads(subprocess.run(command, cwd=BUILD, check=True, capture_output=True).stdout)


def merge(reports: Iterable[Any]) -> Coverage:
    """A header's line is in many objects and instantiations, and is reached if any of them ran it."""
    coverage: Coverage = defaultdict(dict)
    for report in reports:
        for file in report["files"]:
            path = (BUILD / file["file"]).resolve()
            if path.is_relative_to(SOURCES):
                lines = coverage[path]
                for line in file["lines"]:
                    lines[line["line_number"]] = lines.get(line["line_number"], False) or line["count"] > 0
    return coverage


def measure() -> Coverage:
    objects = [file for file in BUILD.rglob("*.o") if file.with_suffix(".gcno").exists()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return merge(pool.map(read_report, objects))


def print_missed(coverage: Coverage, paths: list[Path]) -> None:
    for file, lines in sorted(coverage.items()):
        if any(file.is_relative_to(path) for path in paths):
            text = file.read_text().split("\n")
            for number in sorted(number for number, reached in lines.items() if not reached):
                print(f"{file.relative_to(ROOT)}:{number}: {text[number - 1].strip()}")


def print_row(coverage: Coverage, name: str, folders: list[Path]) -> bool:
    """Returns whether more than the least share of the lines in `folders` was reached."""
    files = [lines for file, lines in coverage.items() if any(file.is_relative_to(folder) for folder in folders)]
    total = sum(len(lines) for lines in files)
    reached = sum(sum(lines.values()) for lines in files)
    # Rounded down, so that no figure claims more than was reached.
    print(f"{name:<14}{total:>7}{total - reached:>8}{1000 * reached // max(total, 1) / 10:>8.1f}%")
    return 100 * reached > LEAST_PERCENT * total


def print_table(coverage: Coverage) -> bool:
    """Returns whether both oecs::engine and the whole are covered well enough."""
    print(f"{'Part':<14}{'Lines':>7}{'Missed':>8}{'Reached':>9}")
    for part in PARTS:
        print_row(coverage, part, [SOURCES / part])
    shipped = print_row(coverage, "oecs::engine", [SOURCES / part for part in SHIPPED_PARTS])
    return print_row(coverage, "all", [SOURCES]) and shipped


def main(arguments: list[str]) -> int:
    paths = [Path(argument).resolve() for argument in arguments]
    for path in paths:
        if not path.exists():
            print(f"coverage: there is no {path}", file=sys.stderr)
            return 2
    try:
        build()
        passed = tests_pass()
        coverage = measure()
    except subprocess.CalledProcessError as error:
        print(f"coverage: {' '.join(error.cmd)} failed\n{(error.stderr or b'').decode()}", file=sys.stderr)
        return 1
    print_missed(coverage, paths)
    enough = print_table(coverage)
    if not passed:
        print("coverage: some tests failed", file=sys.stderr)
    if not enough:
        print(f"coverage: oecs::engine and all must be above {LEAST_PERCENT}%", file=sys.stderr)
    return 0 if passed and enough else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
