"""The coverage report counts each line of the engine once, and fails at the limit."""

import contextlib
import io
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / ".ci"))
import line_coverage
from line_coverage import SOURCES


def report(file, counts):
    return {"files": [{"file": file, "lines": [{"line_number": line, "count": count} for line, count in counts]}]}


def table(**parts):
    """Of parts with 1,000 lines, of which so many were missed."""
    coverage = {SOURCES / part / "a.cpp": {n: n >= missed for n in range(1000)} for part, missed in parts.items()}
    with contextlib.redirect_stdout(io.StringIO()) as out:
        enough = line_coverage.print_table(coverage)
    return enough, [" ".join(line.split()) for line in out.getvalue().splitlines()[-2:]]


class LineCoverageTest(unittest.TestCase):
    def test_a_line_is_reached_if_any_object_ran_it_and_only_the_engine_counts(self):
        merged = line_coverage.merge(
            [
                report("../engine/oecs/core/a.hpp", [(1, 3), (2, 0), (3, 0), (1, 0)]),
                report(str(SOURCES / "core/a.hpp"), [(2, 1), (3, 0)]),
                report("../tests/engine/a_test.cpp", [(1, 1)]),
            ]
        )
        self.assertEqual(merged, {SOURCES / "core/a.hpp": {1: True, 2: True, 3: False}})

    def test_the_shipped_engine_and_the_whole_must_each_be_above_the_limit(self):
        self.assertEqual(table(core=49, host=50), (True, ["oecs::engine 1000 49 95.1%", "all 2000 99 95.0%"]))
        self.assertEqual(table(core=50, host=0), (False, ["oecs::engine 1000 50 95.0%", "all 2000 50 97.5%"]))
        self.assertEqual(table(core=0, host=100), (False, ["oecs::engine 1000 0 100.0%", "all 2000 100 95.0%"]))

    def test_no_counts_at_all_are_a_failure(self):
        self.assertFalse(table()[0])


if __name__ == "__main__":
    unittest.main()
