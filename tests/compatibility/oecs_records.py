"""Finds the types and steps in a recording of either version, as docs/formats.md describes them, for oecs_reader.py."""

import io
import struct
from collections import namedtuple
from collections.abc import Iterator
from typing import Any

import msgpack
import xxhash
import zstandard

Head = namedtuple("Head", "flags first count least_tick most_tick sum_before sum_after step_flags work nanoseconds "
                          "backlog_position")
Outline = namedtuple("Outline", "flags writer next_system tick clock_tick delta_time next_event last_command group "
                                "call_delta_time system events_unread groups notes_size detail_size patch_size cause "
                                "drawn_size nanoseconds recorder_nanoseconds runs_size sum")
COUNTERS, FIRST_NOISY = (3, 4, 6, 7), 18
KEYFRAME, LIGHT, RESTARTS, OF_BRANCH = 1, 2, 4, 8
STEPS = ["outside", "edit", "system", "command", "subscriber", "load", "call", "tick_end"]
CHANGES = ["created", "destroyed", "added", "removed", "modified"]


def varint(source: io.BytesIO) -> int:
    number, shift = 0, 0
    while (byte := source.read(1)[0]) >= 128:
        number, shift = number | (byte - 128) << shift, shift + 7
    return number | byte << shift


def read_record(data: bytes, at: int, added: int = 0) -> tuple[dict[str, Any], int] | None:
    """Returns the body and where it ends, or None if the file is cut short."""
    if at + 19 > len(data):
        return None
    size, checksum = struct.unpack_from(">2xQxQ", data, at)
    body = data[at + 19:at + 19 + size]
    if len(body) < size:
        return None
    if (xxhash.xxh3_64_intdigest(body) + added) % 2**64 != checksum:
        raise ValueError(f"the record at byte {at} is damaged")
    return msgpack.unpackb(body), at + 19 + size


def read_version_1(data: bytes) -> Iterator[dict[str, Any]]:
    at, position = 32, 0
    while found := read_record(data, at, position):
        yield found[0]
        at, position = found[1], position + 1


def read_outlines(source: io.BytesIO, count: int) -> Iterator[Outline]:
    columns = [io.BytesIO(source.read(varint(source))) for _ in range(2)]
    numbers = [0] * len(Outline._fields)
    for _ in range(count):
        changed = varint(columns[0])
        for n in (n for n in range(len(numbers)) if changed >> n & 1):
            numbers[n] = (varint(columns[n >= FIRST_NOISY]) + (numbers[n] if n in COUNTERS else 0)) % 2**64
        yield Outline(*numbers)


def read_group(detail: io.BytesIO, form: int) -> list[Any]:
    chunks, page, offset = [], 0, 0
    for _ in range(varint(detail)):
        page += varint(detail)
        chunks += [page, varint(detail), offset]
        offset += varint(detail)
    return ["patched" if form & 16 else CHANGES[form & 7], form >> 5, bool(form & 8), chunks, [detail.read(offset)]]


def read_block(head: Head, kept: io.BytesIO, details: io.BytesIO, names: list[Any]) -> Iterator[dict[str, Any]]:
    outlines = list(read_outlines(kept, head.count or 1))
    forms = [[(varint(kept), varint(kept))[0] for _ in range(outline.groups)] for outline in outlines]
    for outline, groups in zip(outlines, forms):
        step = {"step": STEPS[outline.flags & 7], "tick": outline.tick,
                "clock": [outline.clock_tick, names[outline.next_system][1]]}
        notes = kept.read(outline.notes_size + outline.runs_size)[:outline.notes_size]
        source = kept if outline.flags & 32 or step["step"] == "load" else details
        detail = io.BytesIO(source.read(outline.detail_size + outline.drawn_size)[:outline.detail_size])
        step["writes"] = [read_group(detail, form) for form in groups]
        patch = detail.read(outline.patch_size)
        if outline.system:
            step["advance"] = [outline.system - 1, outline.next_event - outline.events_unread, [patch]]
        for keys in msgpack.Unpacker(io.BytesIO(notes + detail.read())):
            step.update(keys)
        yield step


def read_piece(data: bytes, at: int, stored_size: int, size: int, checksum: int) -> io.BytesIO:
    stored = data[at:at + stored_size]
    if xxhash.xxh3_64_intdigest(stored) != checksum:
        raise ValueError(f"the block at byte {at} is damaged")
    return io.BytesIO(stored if stored_size == size else zstandard.decompress(stored, size))


def read_version_2(data: bytes) -> Iterator[dict[str, Any]]:
    """It goes through the records and not the index, and takes no steps from a backlog."""
    at, names, blocks = 32, [["outside", ""]], []
    while found := read_record(data, at):
        record, at = found
        if "block" in record:
            numbers = struct.unpack("<17Q", record["block"])
            head, outlines, details = Head(*numbers[:11]), numbers[11:14], numbers[14:]
            start, at = at, at + outlines[0] + details[0]
            if at > len(data) or head.flags & OF_BRANCH:
                continue
            while blocks and (head.flags & RESTARTS or blocks[-1][0].first + blocks[-1][0].count > head.first):
                blocks.pop()
            if head.count or (head.flags & KEYFRAME and not blocks):
                blocks.append((head, (start, *outlines), (start + outlines[0], *details)))
        elif "backlog" in record:
            at = sum(struct.unpack("<2Q", record["backlog"]))
        elif "recorded" in record and "blocks" not in record:
            yield from record["recorded"]
            names += record["names"]
    for head, outlines, details in blocks:
        if head.flags & LIGHT:
            raise ValueError("the recording is light, so only its game can tell what was written")
        yield from read_block(head, read_piece(data, *outlines), read_piece(data, *details), names)


def read_records(data: bytes) -> Iterator[dict[str, Any]]:
    """Gives each type and step as a map. It stops at a record that is cut short."""
    return read_version_1(data) if data[31] == 1 else read_version_2(data)
