#pragma once

// EditBuffer with the members that need more than a script includes.

#include <oecs/schema/value.hpp>
#include <oecs/types/edit_buffer.hpp>

namespace oecs::detail {

using EditOperation = std::function<void(World& world, const EditBuffer::Entities& real)>;

void record_operation(RecordedEdits& edits, EditOperation operation);

template <class Operation> struct Deferred {
    static void record(RecordedEdits& edits, Operation operation) { record_operation(edits, std::move(operation)); }
};

} // namespace oecs::detail
