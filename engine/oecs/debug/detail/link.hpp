#pragma once

#include <oecs/control/edit.hpp>
#include <oecs/debug/attachment.hpp>
#include <oecs/debug/detail/travel.hpp>

namespace oecs::detail {

/// Through this an attached session has its game do what another session does itself.
class Link : public Attachment {
public:
    /// What the game says about an edit that it has made.
    struct Edited {
        /// A Revert of this undoes it.
        std::uint64_t request = 0;
        Moment step = 0;
        EntityMap created{};
        /// The living entities that it touched.
        std::vector<Entity> touched{};
    };

    /// How the game is to go back.
    struct Rewind {
        /// The moment of the present history to go on from, unless `branch` names one to go to the end of.
        Moment from = 0;
        std::uint64_t branch = 0;
        /// Whether the inputs that followed are fed in again, with these commands in the place of those steps'.
        bool replays = false;
        std::map<Moment, Value> amendments{};
    };

    [[nodiscard]] virtual SystemGroup& systems() const = 0;
    /// Throws if the game has ended, or has yet to answer the last request.
    virtual void require_ready() = 0;

    virtual void run(Travel::Run run, std::optional<float> delta_time) = 0;
    /// Returns the command's number in the game's queue.
    virtual std::uint64_t send(const Value& command, std::string_view sender) = 0;
    /// `done` is called when the game has made it, which may be after this has thrown for lack of an answer.
    virtual void edit(const Edits& edits, std::function<void(const Edited&)> done) = 0;
    virtual void rewind(const Rewind& how) = 0;

    virtual void leave_out(std::vector<std::string> types) = 0;
    [[nodiscard]] virtual const std::vector<std::string>& left_out() const = 0;
};

} // namespace oecs::detail
