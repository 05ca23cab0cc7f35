"""Checks that each part of the tree uses only what lies below it, and none of another's private headers."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

# The folders of engine/oecs, lowest first.
SHIPPED_PARTS = ["types", "schema", "core", "systems", "io", "snapshot"]
PARTS = [*SHIPPED_PARTS, "history", "control", "probe", "tables", "host", "debug", "why", "remote", "foreign"]
FOLDERS = ["engine", "games", "models", "qml", "app", "tests"]
# Two libraries link less than all that lies below them. In remote/, only WITH_SESSION is not the agent's.
AGENT_DOES_WITHOUT = {"probe", "tables", "host", "debug", "why"}
WITH_SESSION = ("remote/mirror/", "remote/plugins/", "remote/attach.hpp")
TABLES_DO_WITHOUT = {"history", "control", "probe"}
FOREIGN_DOES_WITHOUT = {"tables", "host", "debug", "why"}
# A game on another ECS includes these, and so they include nothing else of ours.
ADAPTER_HEADERS = {"entt.hpp", *(f"foreign/{name}.hpp" for name in ("debugger", "ecs", "entt_asks", "entt_world"))}
MOST_FILES_IN_A_FOLDER = 60

# All that types/ may include: scripts compile it on every save.
LIGHT_HEADERS = {"bits/exception.h", "exception", "initializer_list", "stddef.h", "stdint.h"}
THIRD_PARTY = re.compile(r"(boost|CLI|entt|fast_float|fmt|lz4|msgpack|nlohmann|oneapi|tbb|uchardet|xxh|zstd)")
QT = re.compile(r"Q[A-Zt]|q\w+\.h$")
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def part_of(header: str) -> str | None:
    """The part of the engine that an include such as oecs/core/world.hpp names."""
    if header == "oecs/oecs.hpp":
        return "snapshot"
    if header == "oecs/script.hpp":
        return "types"
    steps = header.split("/")
    return steps[1] if len(steps) > 2 and steps[0] == "oecs" and steps[1] in PARTS else None


def is_private(header: str) -> bool:
    return "/detail/" in header


def may_see(name: str, header: str) -> bool:
    """Whether a file lies in the folder that owns a private header, or among the tests that mirror that folder."""
    owner = header.removeprefix("oecs/").split("detail/")[0]
    return name.startswith((f"engine/oecs/{owner}", f"tests/engine/{owner}"))


def engine_faults(name: str, header: str) -> Iterator[str]:
    path = name.removeprefix("engine/oecs/")
    own, other = part_of(f"oecs/{path}"), part_of(header)
    if QT.match(header):
        yield "the engine uses no Qt"
    if own and other and PARTS.index(other) > PARTS.index(own):
        yield f"{own} lies below {other}"
    if own == "tables" and other in TABLES_DO_WITHOUT:
        yield f"the importer does without {other}"
    if own == "foreign" and other in FOREIGN_DOES_WITHOUT:
        yield f"a game on another ECS does without {other}"
    if path in ADAPTER_HEADERS and header.startswith("oecs/") and header.removeprefix("oecs/") not in ADAPTER_HEADERS:
        yield "an adapter for another ECS includes no engine header"
    if own == "remote" and not path.startswith(WITH_SESSION):
        if other in AGENT_DOES_WITHOUT or header.removeprefix("oecs/").startswith(WITH_SESSION):
            yield "the agent needs neither a session, the importer nor host/"
    if not own or not name.endswith(".hpp"):
        return
    if not is_private(name) and (THIRD_PARTY.match(header) or (is_private(header) and may_see(name, header))):
        yield "a shared header includes neither a third-party one nor one from a detail/ folder"
    if own == "types" and not other and header not in LIGHT_HEADERS:
        yield "a header in types/ includes no heavy header"


def include_faults(name: str, header: str) -> Iterator[str]:
    folder = name.split("/")[0]
    target = re.sub(r"^(\.\./)+|^oecs/", "", header).split("/")[0]
    if folder in FOLDERS and target in FOLDERS and FOLDERS.index(target) > FOLDERS.index(folder):
        yield f"{folder}/ lies below {target}/"
    if header.startswith("oecs/") and is_private(header) and not may_see(name, header):
        yield "a detail/ folder is private to the folder that holds it"
    if folder == "engine":
        if ".." in header:
            yield "write <oecs/part/file.hpp>"
        yield from engine_faults(name, header)


def check(root: Path, files: list[Path]) -> list[str]:
    """Returns a line for each breach in `files`."""
    games = [folder.name for folder in root.glob("games/*") if folder.is_dir()]
    sizes = Counter(file.parent.relative_to(root).as_posix() for file in files)
    faults = [
        f"{folder}: holds {size} files; give its subjects folders of their own"
        for folder, size in sizes.items()
        if size > MOST_FILES_IN_A_FOLDER
    ]
    for file in files:
        name = file.relative_to(root).as_posix()
        if file.suffix not in (".cpp", ".hpp", ".qml", ".js", ".txt"):
            continue
        for number, line in enumerate(file.read_text(encoding="utf-8", errors="replace").splitlines(), 1):
            found = []
            if include := INCLUDE.match(line):
                found += [f"includes {include[1]}, but {why}" for why in include_faults(name, include[1])]
            if name.startswith(("models/", "qml/")):
                found += [f"names the game {game}" for game in games if game in line.lower()]
            if name.startswith("games/") and "oecs::detail" in line:
                found.append("uses oecs::detail, but games use only the public API")
            faults += [f"{name}:{number}: {fault}" for fault in found]
    return faults
