"""Runs every linter on the files named, or on the whole tree. Start it through ./run lint."""

import re
import subprocess
import sys
from pathlib import Path

import layers
import tidy

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
FROZEN = "tests/compatibility/manual_1_0/"
QMLLINT = "/usr/lib/qt6/bin/qmllint"


def all_files() -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout.split("\0")
    # A released manual's code stays as it was printed.
    return [ROOT / name for name in names if (ROOT / name).is_file() and not name.startswith(FROZEN)]


def check_layers(files: list[Path]) -> bool:
    faults = layers.check(ROOT, files)
    for fault in faults:
        print(fault)
    return not faults


def check_format(files: list[Path]) -> bool:
    return not files or subprocess.run(["clang-format-16", "--dry-run", "--Werror", *files]).returncode == 0


def passes_quietly(command: list[str]) -> bool:
    """qmllint exits with 0 after some kinds of warning, so its words count too."""
    result = subprocess.run(command, cwd=BUILD, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    passed = result.returncode == 0 and not re.search(r"^(Warning|Error):", result.stdout, re.MULTILINE)
    if not passed:
        print(result.stdout)
    return passed


def check_qml(files: list[Path]) -> bool:
    """Lints every QML module, then by themselves those of `files` that belong to none."""
    if not files:
        return True
    modules = subprocess.run(["ninja", "-t", "commands", "all_qmllint"], cwd=BUILD, capture_output=True, text=True)
    commands = "\n".join(line for line in modules.stdout.splitlines() if "bin/qmllint" in line)
    passed = not commands or passes_quietly(["ninja", "-k0", "all_qmllint"])
    imports = dict.fromkeys(re.findall(r' -I (?:"([^"]+)"|(\S+))', commands))
    options = [word for quoted, bare in imports for word in ("-I", quoted or bare)]
    loose = [str(file) for file in files if str(file) not in commands]
    return (not loose or passes_quietly([QMLLINT, *options, *loose])) and passed


def main(arguments: list[str]) -> int:
    files = [Path(argument).resolve() for argument in arguments] or all_files()
    for file in files:
        if not file.is_file() or not file.is_relative_to(ROOT):
            print(f"lint: {file} is not a file of this project", file=sys.stderr)
            return 2
    cpp = [file for file in files if file.suffix in (".cpp", ".hpp")]
    results = {
        "layers": check_layers(files),
        "clang-format": check_format(cpp),
        "qmllint": check_qml([file for file in files if file.suffix == ".qml"]),
        "clang-tidy": tidy.check(ROOT, BUILD, cpp),
    }
    for name, passed in results.items():
        print(f"{name}: {'passed' if passed else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
