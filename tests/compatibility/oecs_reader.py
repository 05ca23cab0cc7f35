"""Reads snapshots and recordings with nothing but docs/formats.md to go by.

python3 oecs_reader.py FILE prints the world in it, with values as `oecs dump` shows them.
"""

import io
import json
import math
import re
import struct
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgpack
import xxhash
from oecs_records import read_records, varint

NUMBERS = {"bool": "?", "int8": "b", "int16": "h", "int32": "i", "int64": "q", "uint8": "B", "uint16": "H",
           "uint32": "I", "uint64": "Q", "float": "f", "double": "d", "entity": "I"}


def text(stored: str | bytes) -> str:
    return stored if isinstance(stored, str) else stored.decode(errors="surrogateescape")


def encoded(stored: str | bytes) -> bytes:
    return stored if isinstance(stored, bytes) else stored.encode()


def set_bits(mask: bytes) -> list[int]:
    return [8 * n + b for n, byte in enumerate(mask) for b in range(8) if byte >> b & 1]


@dataclass
class Type:
    """A reference, with the table of types that its indices point into."""

    table: list[dict[str, Any]]
    reference: Any

    def __post_init__(self) -> None:
        self.definition = self.table[self.reference] if isinstance(self.reference, int) else {}
        self.name = text(self.definition.get("name", ""))
        self.fields = {text(name): reference for name, reference, *_ in self.definition.get("fields", [])}
        self.kind, *self.arguments = (
            self.reference if isinstance(self.reference, list) else [self.definition.get("kind", self.reference)])

    def part(self, reference: Any) -> "Type":
        return Type(self.table, reference)

    def parts(self) -> list["Type"]:
        """Of a struct, a managed type or an array."""
        references = [self.arguments[0]] * self.arguments[1] if self.kind == "array" else self.fields.values()
        return [self.part(reference) for reference in references]

    def is_fixed(self) -> bool:
        if self.kind in ("struct", "array"):
            return all(part.is_fixed() for part in self.parts())
        return self.kind not in ("string", "list", "optional", "map", "managed", "variant")

    def width(self) -> int:
        """Of a fixed type, with no padding."""
        if self.kind in ("struct", "array"):
            return sum(part.width() for part in self.parts())
        return self.arguments[0] if self.arguments else struct.calcsize(self.code())

    def code(self) -> str:
        return "<" + NUMBERS[self.definition.get("integer", self.kind)]

    def unpack(self, source: io.BytesIO) -> Any:
        """The next packed value, in the form that MessagePack would have given."""
        if self.kind in ("struct", "array"):
            return [part.unpack(source) for part in self.parts()]
        if self.is_fixed():
            stored = source.read(self.width())
            return stored if self.arguments else struct.unpack(self.code(), stored)[0]
        count = int.from_bytes(source.read(4), "little")
        match self.kind:
            case "string":
                return source.read(count)
            case "variant":
                return [count, self.parts()[count].unpack(source)]
            case "managed" | "map":
                return [[part.unpack(source) for part in self.entry()] for _ in range(count)]
        return [self.part(self.arguments[0]).unpack(source) for _ in range(count)]

    def pack(self, value: Any) -> bytes:
        """The reverse of `unpack`."""
        if self.kind in ("struct", "array"):
            return b"".join(part.pack(item) for part, item in zip(self.parts(), value))
        if self.is_fixed():
            return encoded(value).ljust(self.width(), b"\0") if self.arguments else struct.pack(self.code(), value)
        match self.kind:
            case "string":
                return struct.pack("<I", len(encoded(value))) + encoded(value)
            case "variant":
                return struct.pack("<I", value[0]) + self.parts()[value[0]].pack(value[1])
            case "managed" | "map":
                items = (part.pack(item) for entry in value for part, item in zip(self.entry(), entry))
            case _:
                items = map(self.part(self.arguments[0]).pack, value)
        return struct.pack("<I", len(value)) + b"".join(items)

    def entry(self) -> list["Type"]:
        """The key and the value of a map, or the fields of a managed type."""
        return [self.part(reference) for reference in self.arguments] or self.parts()

    def show(self, value: Any) -> Any:
        match self.kind:
            case "managed" if not value:
                return None
            case "struct" | "managed":
                items = value[0] if self.kind == "managed" else value
                return {name: part.show(item) for name, part, item in zip(self.fields, self.parts(), items)}
            case "enum":
                names = (text(name) for name, number, *_ in self.definition["enumerators"]
                         if (number - value) % 2**64 == 0)
                return next(names, None) or (self.flags(value) if self.definition.get("flags") else value)
            case "variant":
                name, part = list(zip(self.fields, self.parts()))[value[0]]
                return name if part.kind == "struct" and not part.fields else {name: part.show(value[1])}
            case "chars":
                return text(value).rstrip("\0")
            case "array" | "list":
                return [self.part(self.arguments[0]).show(item) for item in value]
            case "optional":
                return self.part(self.arguments[0]).show(value[0]) if value else None
            case "map":
                keys, values = map(self.part, self.arguments)
                shown = ((keys.show(key), values.show(item)) for key, item in value)
                return {key if isinstance(key, str) else json.dumps(key): item for key, item in shown}
            case "string":
                return text(value)
            case "fixed_string" | "asset":
                return text(value).partition("\0")[0]
            case "entity":
                return f"{value >> 8}:v{value & 255}" if value else None
            case "float" | "double" if not math.isfinite(value):
                return str(value)
        return value

    def flags(self, value: int) -> str | int:
        """Single bits are named first, then masks, and the bits that are left are a number."""
        every = 256 ** self.width() - 1
        left, names = value & every, []
        masks = [(text(name), number & every) for name, number, *_ in self.definition["enumerators"]]
        if value == 0 and "None" not in dict(masks):
            return "None"
        for name, bits in sorted(masks, key=lambda mask: mask[1].bit_count() != 1):
            if bits and left & bits == bits:
                left &= ~bits
                names.append(name)
        return "|".join(names + [str(left)] * bool(left)) if names else value

    def typed(self, value: Any) -> dict[str, Any]:
        return {"type": self.name, "value": self.show(value)}


@dataclass
class World:
    game: str = ""
    tick: int = 0
    next_system: str = ""
    versions: dict[int, int] = field(default_factory=lambda: {1: 1})  # of every id ever used
    entities: dict[int, dict[str, Any]] = field(default_factory=lambda: {1: {}})
    commands: list[dict[str, Any]] = field(default_factory=list)
    events: list[tuple[int, dict[str, Any]]] = field(default_factory=list)
    systems: dict[tuple[str, str], tuple[bool, int, dict[str, Any] | None]] = field(default_factory=dict)
    unseen: dict[tuple[str, str, str, str], frozenset[int]] = field(default_factory=dict)  # group, system, type, term

    def dump(self) -> dict[str, Any]:
        entities = [{"id": id, "version": self.versions[id], "components": components}
                    for id, components in sorted(self.entities.items()) if id != 1]
        shown = {"game": self.game, "tick": self.tick, "singletons": self.entities[1], "entities": entities,
                 "pending_commands": self.commands}
        return unfolded(shown) if "oecs::Mirror" in self.entities[1] else shown


def unfolded(value: Any) -> Any:
    """Gives the entities in part of a dump the ids and versions that they have in the mirrored game."""
    def numbers(id: int, version: int) -> tuple[int, int]:
        page, lap = divmod(id // 1024 - 1, 17)
        return page * 1024 + id % 1024, lap * 255 + version - 1

    if isinstance(value, str) and (handle := re.fullmatch(r"(\d+):v(\d+)", value)):
        return "{}:v{}".format(*numbers(*map(int, handle.groups())))
    if isinstance(value, dict):
        own = dict(zip(("id", "version"), numbers(value["id"], value["version"]))) if "components" in value else {}
        return {key: unfolded(item) for key, item in value.items()} | own
    return [unfolded(item) for item in value] if isinstance(value, list) else value


def check_start(start: dict[str, Any], name: str) -> None:
    if start["format"] != name or start["version"] not in (1, 2):
        raise ValueError(f"this is not an {name} of version 1 or 2")


def read_snapshot(data: bytes) -> World:
    frame = msgpack.unpackb(data)
    check_start(frame, "oecs-snapshot")
    if frame["size"] != len(data) or frame["checksum"] != xxhash.xxh3_64_intdigest(data[:-8]):
        raise ValueError("the snapshot is damaged")
    saved = frame["world"]

    def id_set(segments: list[Any]) -> list[int]:
        return [first + bit for first, mask, *_ in segments for bit in set_bits(mask)]

    def typed(pair: list[Any]) -> dict[str, Any]:
        return Type(saved["types"], pair[0]).typed(pair[1])

    versions = b"".join(item if isinstance(item, bytes) else bytes([item[1]]) * item[0]
                        for item in saved["entities"]["versions"])
    world = World(text(frame["header"]["game"]), frame["header"]["tick"],
                  text(saved["open_tick"]["next_system"]) if saved["open_tick"] else "",
                  {id: version for id, version in enumerate(versions) if version},
                  {id: {} for id in id_set(saved["entities"]["alive"])},
                  [typed(command) for command in saved["commands"]],
                  [(event[2], typed(event)) for event in saved["events"]])
    for system in saved["systems"]:
        world.systems[text(system["group"]), text(system["name"])] = (
            system["enabled"], system["next_event"], typed(system["state"]) if "state" in system else None)
        for number, term, ids, *_ in system.get("unseen", []):
            key = (text(system["group"]), text(system["name"]), Type(saved["types"], number).name, term)
            world.unseen[key] = frozenset(id_set(ids))

    def column_values(kind: Type, column: Any, ids: list[int]) -> list[Any]:
        if column is None:
            return [id * 256 + versions[id] for id in ids]
        source = io.BytesIO(column) if isinstance(column, bytes) else None
        return [kind.unpack(source) for _ in ids] if source else column

    for component in saved["components"]:
        kind, ids = Type(saved["types"], component["type"]), id_set(component["ids"])
        rows: list[Any] = [] if component["blocks"] else [[]] * len(ids)
        for n, block in enumerate(component["blocks"]):
            owners = ids[4096 * n:4096 * (n + 1)]
            rows += block[0] if kind.kind == "managed" else zip(
                *(column_values(part, column, owners) for part, column in zip(kind.parts(), block)))
        for id, row in zip(ids, rows, strict=True):
            world.entities[id][kind.name] = kind.show(row)
    return world


def read_plane(source: io.BytesIO, mode: int, count: int) -> bytes:
    if mode != 2:
        return bytes(count) if mode == 0 else source.read(1) * count if mode == 1 else source.read(count)
    form = source.read(1)[0]
    masked = form in (0, 255)
    rows = set_bits(source.read((count + 7) // 8)) if masked else struct.unpack(f"<{form}H", source.read(2 * form))
    if form == 255:
        halves = [half for byte in source.read((len(rows) + 1) // 2) for half in (byte & 15, byte >> 4)]
        values = bytes(half or source.read(1)[0] for half in halves[:len(rows)])
    else:
        values = source.read(len(rows))
    found = dict(zip(rows, values))
    return bytes(found.get(row, 0) for row in range(count))


def read_planes(source: io.BytesIO, count: int, width: int, old: list[bytes] | None) -> list[bytes]:
    rows = [b""] * count
    for lane in range(0, width, 4):
        modes = source.read(1)[0]
        planes = [read_plane(source, modes >> 2 * byte & 3, count) for byte in range(4)]
        for row, four in enumerate(zip(*planes)):
            number = int.from_bytes(four, "little")
            if old is not None:
                number = int.from_bytes(old[row][lane:lane + 4], "little") + (number >> 1 ^ -(number & 1))
            rows[row] += (number % 2**32).to_bytes(4, "little")
    return rows


def row_width(kind: Type) -> int | None:
    return (kind.width() + 3) // 4 * 4 if kind.is_fixed() else None


def patched(row: bytes, patch: bytes) -> bytes:
    edits, old, made = io.BytesIO(patch), io.BytesIO(row), b""
    while edits.tell() < len(patch):
        gap, taken, put = varint(edits), varint(edits), varint(edits)
        made += old.read(gap)
        if old.read(taken) != edits.read(taken):
            raise ValueError("a patch does not fit its row")
        made += edits.read(put)
    return made + old.read()


def apply_group(group: list[Any], kind: Type, rows: dict[int, bytes]) -> None:
    change, _, _, chunks, pieces, *_ = group
    source = io.BytesIO(b"".join(pieces))
    width = row_width(kind)
    for page, count, offset in zip(chunks[::3], chunks[1::3], chunks[2::3]):
        source.seek(offset)
        places = ([place for place, _ in struct.iter_unpack("<HB", source.read(3 * count))] if count <= 32
                  else set_bits(source.read(128)) if count < 1024 else range(1024))
        ids = [1024 * page + place for place in places]
        if change == "patched":
            held = [patched(rows[id], source.read(int.from_bytes(source.read(4), "little"))) for id in ids]
        elif width is not None and count > 32:
            held = read_planes(source, count, width, [rows[id] for id in ids] if change == "modified" else None)
        else:
            held = [source.read(int.from_bytes(source.read(4), "little") if width is None else width)
                    for _ in range(2 * count if change == "modified" else count)]
        if change in ("destroyed", "removed"):
            for id in ids:
                del rows[id]
        else:
            rows.update(zip(ids, held[-count:]))


class Playback:
    """The moment that the records so far lead to."""

    def __init__(self, version: int) -> None:
        self.version = version
        self.states: dict[tuple[str, str], tuple[Type, bytes]] = {}
        self.types = [Type([], "uint32")]
        self.rows: list[dict[int, bytes]] = [{}]
        self.commands: dict[int, dict[str, Any]] = {}
        self.rest = World()

    def typed(self, pair: list[Any]) -> dict[str, Any]:
        return self.types[pair[0]].typed(pair[1])

    def apply(self, record: dict[str, Any]) -> None:
        if "step" in record:
            self.apply_step(record)
        elif "types" in record:
            self.types.append(Type(record["types"], record["type"]))
            self.rows.append({})

    def apply_step(self, step: dict[str, Any]) -> None:
        rest = self.rest
        rest.tick, rest.next_system = step["clock"][0], text(step["clock"][1])
        for group in step.get("writes", []):
            apply_group(group, self.types[group[1]], self.rows[group[1]])
            if group[0] == "created":
                rest.versions.update((id, row[0]) for id, row in self.rows[0].items())
        if "advance" in step:
            self.advance(*step["advance"])
        if "reset" in step:
            rest.game, self.commands, rest.events, rest.systems = text(step["reset"][0]), {}, [], {}
            rest.unseen = {}
        for first, count, version, *_ in step.get("dead", []):
            rest.versions.update(dict.fromkeys(range(first, first + count), version))
        self.commands.update((command[0], self.typed(command[1])) for command in step.get("enqueued", []))
        for serial in step.get("dequeued", []):
            self.commands.pop(serial, None)
        rest.events += [(event[0], self.typed(event[1])) for event in step.get("emitted", [])]
        rest.events = [event for event in rest.events if event[0] >= step.get("events_dropped", 0)]
        for last in step.get("events_trimmed", []):
            trimmed = dict(rest.events)[last]["type"]
            rest.events = [event for event in rest.events if event[0] > last or event[1]["type"] != trimmed]
        for group, name, enabled, unread, state, *_ in step.get("systems", []):
            rest.systems[text(group), text(name)] = (enabled, unread, state and self.typed(state))
            if state:
                self.states[text(group), text(name)] = (self.types[state[0]], self.types[state[0]].pack(state[1]))
        for group, name, *_ in step.get("removed_systems", []):
            rest.systems.pop((text(group), text(name)), None)
        for group, name, number, term, flips, *_ in step.get("unseen", []):
            key = (text(group), text(name), self.types[number].name, term)
            before = rest.unseen.pop(key, frozenset())
            if flips is not None:
                rest.unseen[key] = before ^ {64 * word + bit for word, bits in zip(flips[::2], flips[1::2])
                                             for bit in set_bits(bits.to_bytes(8, "little"))}

    def advance(self, index: int, unread: int, pieces: list[bytes]) -> None:
        key = sorted(self.rest.systems)[index]
        enabled, _, state = self.rest.systems[key]
        if state:
            kind, row = self.states[key]
            self.states[key] = (kind, row := patched(row.ljust(row_width(kind) or 0, b"\0"), b"".join(pieces)))
            state = kind.typed(kind.unpack(io.BytesIO(row)))
        self.rest.systems[key] = (enabled, unread, state)

    def world(self) -> World:
        rest = self.rest
        entities: dict[int, dict[str, Any]] = {id: {} for id in [1, *self.rows[0]]}
        for kind, rows in zip(self.types[1:], self.rows[1:]):
            for id, row in rows.items():
                entities[id][kind.name] = kind.show(
                    kind.unpack(io.BytesIO(row)) if kind.is_fixed() or self.version > 1 else msgpack.unpackb(row))
        return World(rest.game, rest.tick, rest.next_system,
                     {id: version for id, version in rest.versions.items() if version}, entities,
                     [command for _, command in sorted(self.commands.items())], [*rest.events], {**rest.systems},
                     {key: ids for key, ids in rest.unseen.items() if key[:2] in rest.systems})


def read_recording(data: bytes, tick: int | None = None) -> World:
    """The last moment, or the last at which that tick ended."""
    check_start(msgpack.unpackb(data[:32]), "oecs-recording")
    playback, found = Playback(data[31]), None
    for record in read_records(data):
        playback.apply(record)
        ends_it = record.get("step") == "load" or (record.get("step") == "tick_end" and record["tick"] == tick)
        if ends_it and playback.rest.tick == tick:
            found = playback.world()
    if tick is not None and found is None:
        raise ValueError(f"the recording has no tick {tick}")
    return found or playback.world()


def read(path: Path) -> World:
    data = path.read_bytes()
    return read_recording(data) if b"oecs-recording" in data[:32] else read_snapshot(data)


if __name__ == "__main__":
    print(json.dumps(read(Path(sys.argv[1])).dump()))
