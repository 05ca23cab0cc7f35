#pragma once

#include "follower.hpp"
#include "game.hpp"
#include "simulation.hpp"
#include "twin.hpp"

#include <oecs/debug/session.hpp>

#include <QTemporaryDir>

#include <list>

namespace simulation {

/// One seed's run. Each step does the same to the real world and to the twin, and throws if they then differ.
class Driver {
public:
    Driver(const Scenario& scenario, Counts& counts, Onlooker* onlooker);

    /// `name` is set to what the step is about to do.
    void step(const char*& name);
    void finish();

private:
    /// A state to come back to.
    struct Checkpoint {
        Twin::State state;
        std::string bytes{};
        std::size_t stock_fields = 0;
        oecs::Moment moment = 0;
    };
    using Checkpoints = std::vector<Checkpoint>;
    struct Operation;

    // ---- driver.cpp ----

    /// Calls `action` for each stage, with the same random numbers.
    void on_both(const std::function<void(Stage&, Random&)>& action);
    /// Runs `action` and then a post, with the game's subscribers hushed.
    void quietly(const std::function<void()>& action);
    static void compare(Real& real, Twin& twin);
    static void expect_same(const Picture& real, const Picture& twin);
    void check_followers(const Rows& rows) const;
    void show(bool settled);

    void advance(bool one_system);
    void switch_system();
    void set_threads();
    void change_followers();
    void settle();
    void present();

    // ---- driver_copies.cpp ----

    [[nodiscard]] Checkpoint checkpoint();
    void expect_bytes(const oecs::World& world, const Checkpoint& expected) const;
    void save();
    void load();
    void copy();
    void fork();
    void merge_level();

    // ---- driver_edits.cpp ----

    [[nodiscard]] std::vector<Entity> any_entities();
    void edit(bool may_create, bool may_destroy);
    void edit_queue_or_systems();
    void import_table();
    void undo_and_redo();
    void return_to(std::vector<Rows>& states, std::size_t index);
    void undo_late();
    /// Undo may touch more rows than come out different, so the twin says only which the systems must be told of.
    void adopt_unseen();
    void take_back(bool undoes);

    // ---- driver_time.cpp ----

    void remember();
    [[nodiscard]] const Checkpoint& any_checkpoint();
    void note_branch(std::uint64_t generation, oecs::Moment fork);
    void remember_pauses();
    void check_writes(const Checkpoint& past);
    void rewind();
    void branch();
    void switch_branch();
    void amend();
    void replay();
    void open_recording();

    Random random_;
    Onlooker* onlooker_;
    std::unique_ptr<oecs::Session> own_session_;
    oecs::Session* session_;
    std::unique_ptr<BareWorld> bare_;
    std::unique_ptr<Real> in_session_;
    Real& real_;
    Twin twin_;
    std::list<Follower> followers_;
    /// A group that only presents, and the sum of the events that it has seen. It is made when it is first run.
    std::optional<oecs::SystemGroup> presenter_;
    std::uint64_t presented_ = 0;

    std::optional<Checkpoint> saved_;
    std::unique_ptr<oecs::World> copy_;
    std::size_t copied_fields_ = 0;
    /// Of the present history, in order; and of each branch, the last being its end.
    Checkpoints checkpoints_;
    /// Holds the recording that grows with the session, once that has been opened for the first time.
    QTemporaryDir folder_;
    std::map<std::uint64_t, Checkpoints> branches_;
};

} // namespace simulation
