#pragma once

// Qt Test, and the checks that the engine's tests share.

#include <oecs/oecs.hpp>

#ifndef QT_NO_EMIT
#define QT_NO_EMIT // the macro would swallow World::emit
#endif
#include <QTest>

namespace support {

/// The message of the Error that `action` throws.
template <class Action> std::string error_of(Action action) {
    try {
        action();
    } catch (const oecs::Error& error) {
        return error.what();
    }
    return "no error";
}

/// Their ids, as `2 3 5`.
template <class Entities> std::string ids_of(const Entities& entities) {
    std::string text;
    for (const oecs::Entity entity : entities) {
        text += (text.empty() ? "" : " ") + std::to_string(entity.id());
    }
    return text;
}

/// Their short names, as `Frozen Position`.
inline std::string names_of(const oecs::World& world, const std::vector<oecs::TypeId>& types) {
    std::string text;
    for (const oecs::TypeId type : types) {
        (text += text.empty() ? "" : " ") += world.schema().type(type).short_name();
    }
    return text;
}

/// `+entity 2`, `-entity 2`, `+Health 2`, `-Health 2` or `~Health 2`.
inline std::string text_of(const oecs::World& world, const oecs::Change& change) {
    const std::string subject{change.type ? world.schema().type(change.type).short_name() : "entity"};
    return "+-+-~"[static_cast<int>(change.kind)] + subject + ' ' + std::to_string(change.entity.id());
}

/// What has happened, as one line of text.
class Trace {
public:
    Trace() = default;
    Trace(const oecs::World& world, const oecs::Observable<oecs::Change>& changes)
        : subscription_(
              changes.subscribe([this, &world](const oecs::Change& change) { add(text_of(world, change)); })) {}

    void add(const std::string& step) { text_ += (text_.empty() ? "" : "; ") + step; }
    /// The steps since the last call.
    std::string take() { return std::exchange(text_, {}); }

private:
    std::string text_;
    oecs::Subscription subscription_;
};

inline QString shown(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

} // namespace support

/// Compares standard strings, and shows both if they differ.
#define COMPARE_TEXT(actual, expected) QCOMPARE(support::shown(actual), support::shown(expected))

/// The statement throws an Error with exactly this message.
#define COMPARE_ERROR(statement, message) COMPARE_TEXT(support::error_of([&] { (void)(statement); }), message)
