"""A page fails when it has drifted from the programs, and only then."""

import tempfile
import unittest
from pathlib import Path

import run_page


def fault(transcript: str, before: str = "") -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "page.md"
        page.write_text(f"{before}```console\n{transcript}```\n")
        found = run_page.first_fault(page, Path(folder), Path(folder))
        return found and found.replace(str(page), "page.md")


class RunPageTest(unittest.TestCase):
    def test_commands_share_a_shell_and_the_files_of_the_page(self):
        files = '```text title="a/b.txt"\nit\'s $HOME\n```\n```sh\n$ false\n```\n'
        self.assertIsNone(fault("$ cd a\n$ name=b\n$ sleep 1000 &\n$ cat \\\n  $name.txt\nit's $HOME\n", files))

    def test_dots_stand_for_any_text_or_lines(self):
        self.assertIsNone(fault("$ seq 100 105\n1...0\n...\n105\n...\n"))

    def test_other_output_fails(self):
        self.assertEqual(fault("$ seq 2\n1\n"), "page.md:2: `seq 2` printed:\n1\n2\nbut the page shows:\n1\n")

    def test_a_failed_command_fails(self):
        self.assertEqual(fault("$ true\n$ echo no; false\n"), "page.md:3: `echo no; false` failed:\nno\n")

    def test_a_page_without_commands_fails(self):
        self.assertEqual(fault(""), "page.md has no command to run")


if __name__ == "__main__":
    unittest.main()
