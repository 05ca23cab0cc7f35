#pragma once

#include <oecs/types/description.hpp>

#include <cstdint>
#include <string_view>

namespace oecs {

/// What sort of code a Writer stands for.
enum class WriterKind : std::uint8_t {
    Outside, ///< the program's own code, outside any of the others
    System,
    Command,
    Subscriber,
    Edit, ///< a person, through the inspector or the console
};

/// Who changes a world. It is as cheap to copy and compare as a pointer, and stays valid when the world is gone.
class Writer {
public:
    /// The default writer is the program's own code, whose kind is Outside.
    Writer() = default;
    /// Each distinct name is kept until the program ends, so name the actor ("console"), not the act.
    Writer(WriterKind kind, std::string_view name);

    /// The name is that of the system, the command's type, the subscription or the tool.
    [[nodiscard]] WriterKind kind() const;
    [[nodiscard]] std::string_view name() const;

    friend bool operator==(Writer, Writer) = default;

private:
    struct Entry;
    const Entry* entry_ = nullptr;
};

/// Attributes what is written to a world while it lasts. The engine opens one for each system, command and
/// subscriber; a tool opens one for each edit. Each is one step of a recording.
class WriterScope {
public:
    WriterScope(World& world, Writer writer);
    WriterScope(const WriterScope&) = delete;
    WriterScope& operator=(const WriterScope&) = delete;
    ~WriterScope();

private:
    World& world_;
    Writer previous_;
};

} // namespace oecs
