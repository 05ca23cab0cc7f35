"""run_page.py PAGE PROGRAMS runs the commands of a page of the manual, as a reader would.

Each `$ command` of its `console` blocks runs in one shell, in an empty folder, with PROGRAMS first on the PATH. It must
succeed, and if the page shows its output, print that; there `...` stands for anything. A block with title="FILE" is
written to that file. `oecs-inspector` draws its window into a picture, and exits.
"""

import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
SECONDS = 550


@dataclass
class Step:
    line: int
    command: str
    shown: str = ""


def steps_of(text: str) -> list[Step]:
    steps = []
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start(3)) + 1
        if block[2]:
            file = shlex.quote(block[2])
            steps.append(Step(line, f'mkdir -p "$(dirname {file})" && printf %s {shlex.quote(block[3])} >{file}'))
        elif block[1] == "console":
            for found in COMMAND.finditer(block[3]):
                steps.append(Step(line + block[3].count("\n", 0, found.start()), found[1], found[2]))
    return steps


def matches(shown: str, printed: str) -> bool:
    pattern = ".*".join(re.escape(part) for part in re.split(r"^\.\.\.\n|\.\.\.", shown, flags=re.MULTILINE))
    return not shown or re.fullmatch(pattern, printed, re.DOTALL) is not None


def stand_in_for_inspector(programs: Path, folder: Path) -> None:
    script = folder / "oecs-inspector"
    words = [programs / "oecs-inspector", "--screenshot", folder / "window.png"]
    script.write_text(f'#!/bin/sh\nQT_QPA_PLATFORM=offscreen exec {shlex.join(map(str, words))} "$@"\n')
    script.chmod(0o755)


def run(steps: list[Step], programs: Path, scratch: Path) -> None:
    """Leaves N.out for each step that started, and N.done for each that succeeded."""
    for name in ("work", "home", "runtime", "stand-in"):
        (scratch / name).mkdir(mode=0o700, exist_ok=True)
    stand_in_for_inspector(programs, scratch / "stand-in")
    script = ""
    for number, step in enumerate(steps):
        stem = shlex.quote(str(scratch / str(number)))
        script += f"{{ {step.command}\n}} >{stem}.out 2>&1 || exit\n: >{stem}.done\n"
    (scratch / "page.sh").write_text(script, encoding="utf-8")
    environment = os.environ | {
        "PATH": os.pathsep.join([str(scratch / "stand-in"), str(programs), os.environ["PATH"]]),
        "OECS_SOURCE_DIR": str(Path(__file__).resolve().parents[2]),
        "HOME": str(scratch / "home"),
        "XDG_RUNTIME_DIR": str(scratch / "runtime"),
        "OECS_SOCKET_DIR": str(scratch / "runtime" / "oecs"),
        "OECS_BUILD_DIR": str(programs.parent),
    }
    shell = subprocess.Popen(["bash", scratch / "page.sh"], cwd=scratch / "work", env=environment,
                             stdin=subprocess.DEVNULL, start_new_session=True)
    try:
        with suppress(subprocess.TimeoutExpired):
            shell.wait(SECONDS)
    finally:
        # With whatever the page left running in the background.
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
        shell.wait()


def first_fault(page: Path, programs: Path, scratch: Path) -> str | None:
    """Runs the page in scratch/work, with scratch/home as the home folder."""
    steps = steps_of(page.read_text(encoding="utf-8"))
    if not steps:
        return f"{page} has no command to run"
    run(steps, programs.resolve(), scratch)
    for number, step in enumerate(steps):
        output = scratch / f"{number}.out"
        printed = output.read_text(encoding="utf-8", errors="replace") if output.exists() else ""
        if not (scratch / f"{number}.done").exists():
            return f"{page}:{step.line}: `{step.command}` failed:\n{printed}"
        if not matches(step.shown, printed):
            return f"{page}:{step.line}: `{step.command}` printed:\n{printed}but the page shows:\n{step.shown}"
    return None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="oecs-page-") as temporary:
        sys.exit(first_fault(Path(sys.argv[1]), Path(sys.argv[2]), Path(temporary)))
