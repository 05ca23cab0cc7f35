#pragma once

// The games export no symbol, so tests send their commands by name, as the inspector does.

#include <oecs/oecs.hpp>
#include <oecs/schema/value_text.hpp>

#include <QString>

#include <cmath>

class Play : public oecs::GameInstance {
public:
    using GameInstance::GameInstance;

    /// Runs one command, and returns why it failed, or nothing.
    QString send(std::string_view name, std::string_view fields = "{}") {
        oecs::Value command{world().schema().type(world().type_id(name))};
        oecs::parse_value(command.ref(), fields);
        return send(std::move(command));
    }

    QString send(oecs::Value command) {
        world().commands().clear_errors();
        world().commands().enqueue(std::move(command));
        world().execute_commands();
        world().post_changes();
        const auto& errors = world().commands().errors();
        return errors.empty() ? QString{} : QString::fromStdString(errors.back().message);
    }

    /// Like `send`, for a command that must leave the world as it was.
    QString refusal(std::string_view name, std::string_view fields = "{}") {
        const std::string before = bytes();
        const QString why = send(name, fields);
        return bytes() == before ? why : "the world changed; " + why;
    }

    void tick(int count = 1) {
        for (int i = 0; i < count; ++i) {
            systems().run_logical();
        }
    }

    void tickTimed(int count, float seconds = 1.0F / 60) {
        for (int i = 0; i < count; ++i) {
            systems().run_timed(seconds);
        }
    }

    /// Runs a tick as the inspector would, and returns each failure as "system: why".
    QString tickErrors() {
        systems().keep_errors();
        tick();
        QString text;
        for (const oecs::SystemError& error : systems().errors()) {
            text += QString::fromStdString(error.system + ": " + error.message + "\n");
        }
        return text;
    }

    template <class T> [[nodiscard]] const T& the() const { return world().read_singleton<T>(); }
    [[nodiscard]] std::string bytes() const { return oecs::save_to_bytes(world()); }
};

/// Whether `hits` of `trials` is within four standard errors of the probability `expected`.
inline bool isAsLikelyAs(double expected, std::uint64_t hits, std::uint64_t trials) {
    const auto count = static_cast<double>(trials);
    return std::abs(static_cast<double>(hits) / count - expected) < 4 * std::sqrt(expected * (1 - expected) / count);
}
