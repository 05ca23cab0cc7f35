"""Runs clang-tidy, skipping each source whose inputs have passed before in any checkout."""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

CLANG_TIDY = "clang-tidy-16"
LLVM_CONFIG = "llvm-config-16"
PLUGIN = Path(__file__).resolve().with_name("own_code_only.cpp")
JOBS = 2
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "oecs" / "clang-tidy"
# The build reports the compiler's warnings, and clang does not know GCC's own flags.
DROPPED_FLAGS = ("-specs=", "-W", "-fno-gnu-unique", "-mno-direct-extern-access", "-fvect-cost-model", "-fconcepts-")


@dataclass
class Unit:
    source: Path
    output: str
    flags: list[str]
    precompiled: list[str] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)


def batched(root: Path, source: Path) -> list[Path]:
    """The source itself or, if it is a batch that the build has made, the sources that it includes."""
    if source.parent.name != "batches":
        return [source]
    return [root / name for name in re.findall(r"#include <(.+)>", source.read_text())]


def read_units(root: Path, build: Path) -> list[Unit]:
    """One unit for each source that is neither generated nor meant to fail. Those of a batch share its output."""
    units: dict[Path, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        generated = source.is_relative_to(build) and source.parent.name != "batches"
        if generated or source.is_relative_to(root / "tests/compile_fail"):
            continue
        words = shlex.split(entry["command"])
        end = words.index("-o")
        flags = [word for word in words[1:end] if not word.startswith(DROPPED_FLAGS)]
        precompiled = []
        for header in [word for word in flags if word.endswith("cmake_pch.hxx")]:
            precompiled.append(os.path.relpath(build / header, build) + ".gch")
            del flags[flags.index(header) - 1 : flags.index(header) + 1]
        for part in batched(root, source):
            units.setdefault(part, Unit(part, words[end + 1], flags, precompiled))
    return list(units.values())


def read_inputs(build: Path, units: list[Unit]) -> None:
    """Fills in the files that each unit read when it was last compiled, those in its precompiled header included."""
    read: dict[str, list[Path]] = {output: [] for unit in units for output in (unit.output, *unit.precompiled)}
    listing = subprocess.run(["ninja", "-t", "deps", *read], cwd=build, check=True, capture_output=True, text=True)
    inputs: list[Path] = []
    for line in listing.stdout.splitlines():
        if line and not line.startswith(" "):
            inputs = read[line.split(": ")[0]]
        elif line and "cmake_pch" not in line:
            inputs.append(Path(os.path.normpath(build / line.strip())))
    for unit in units:
        files = (file for output in (unit.output, *unit.precompiled) for file in read[output])
        unit.inputs = [file for file in files if file.suffix != ".cpp"]


def choose(units: list[Unit], files: list[Path]) -> list[Unit]:
    """The units among `files`, and for each header that none of them includes, the smallest unit that does."""
    chosen = [unit for unit in units if unit.source in files]
    seen = {file for unit in chosen for file in unit.inputs}
    for header in (file for file in files if file.suffix == ".hpp"):
        users = [] if header in seen else [unit for unit in units if header in unit.inputs]
        if users:
            chosen.append(min(users, key=lambda unit: len(unit.inputs)))
            seen.update(chosen[-1].inputs)
    return chosen


@functools.cache
def digest(root: Path, file: Path) -> bytes:
    return hashlib.sha256((os.fsencode(file) + b"\0" + file.read_bytes()).replace(os.fsencode(root), b"")).digest()


def stamp(root: Path, unit: Unit, version: bytes) -> Path:
    """The file whose presence says that these very inputs passed, wherever the checkout was."""
    settings = [folder / ".clang-tidy" for folder in unit.source.parents if folder.is_relative_to(root)]
    files = {unit.source, *unit.inputs, *filter(Path.exists, settings)}
    flags = "\0".join(unit.flags).replace(str(root), "").encode()
    return CACHE / hashlib.sha256(version + flags + b"".join(sorted(digest(root, file) for file in files))).hexdigest()


def plugin_flags() -> list[str]:
    headers = subprocess.run([LLVM_CONFIG, "--includedir"], check=True, capture_output=True, text=True).stdout
    return ["-std=c++17", "-isystem", headers.strip()]


def build_plugin(version: bytes) -> Path:
    plugin = CACHE / f"{hashlib.sha256(version + PLUGIN.read_bytes()).hexdigest()}.so"
    if not plugin.exists():
        partial = plugin.with_suffix(f".{os.getpid()}")
        warnings = ["-Wall", "-Wextra", "-Werror"]
        subprocess.run(["g++", *plugin_flags(), *warnings, "-shared", "-fPIC", PLUGIN, "-o", partial], check=True)
        partial.replace(plugin)
    return plugin


def passes(build: Path, plugin: Path, unit: Unit, passed: Path) -> bool:
    command = [CLANG_TIDY, f"--load={plugin}", "--quiet", str(unit.source), "--", *unit.flags]
    result = subprocess.run(command, cwd=build, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    passed.touch()
    return True


def check(root: Path, build: Path, files: list[Path]) -> bool:
    if not files:
        return True
    subprocess.run(["ninja", "build.ninja"], cwd=build, check=True, stdout=subprocess.DEVNULL)
    units = read_units(root, build)
    read_inputs(build, units)
    units = choose(units, files)
    if not units:
        return True
    # Compiling brings moc's output and the lists of inputs up to date.
    if subprocess.run(["ninja", f"-j{JOBS}", *{unit.output for unit in units}], cwd=build).returncode != 0:
        return False
    read_inputs(build, units)

    CACHE.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([CLANG_TIDY, "--version"], check=True, capture_output=True).stdout
    plugin = build_plugin(version)
    if PLUGIN in files:
        units.append(Unit(PLUGIN, "", plugin_flags()))
    stamps = [(unit, stamp(root, unit, version)) for unit in units]
    due = sorted((pair for pair in stamps if not pair[1].exists()), key=lambda pair: -len(pair[0].inputs))
    print(f"clang-tidy: {len(due)} of {len(units)} sources to check", flush=True)
    with ThreadPoolExecutor(JOBS) as pool:
        return all(list(pool.map(lambda pair: passes(build, plugin, *pair), due)))
