// Choosing a step, and comparing the two worlds after it.

#include "driver.hpp"

#include <oecs/history/history.hpp>
#include <oecs/host/fault_barrier.hpp>
#include <support/components.hpp>

namespace simulation {

namespace {

std::string text_of(const std::vector<Sight>& trace, std::size_t index) {
    if (index >= trace.size()) {
        return "nothing more";
    }
    char numbers[64];
    std::snprintf(numbers, sizeof numbers, " %llx %llx", static_cast<unsigned long long>(trace[index].subject),
                  static_cast<unsigned long long>(trace[index].detail));
    return trace[index].what + std::string{numbers};
}

std::string text_of(const Rows& rows, Rows::const_iterator row) {
    if (row == rows.end()) {
        return "no more entities";
    }
    std::string text = to_string(row->first);
    for (const Part part : parts) {
        text += row->second.has(part) ? ' ' + std::to_string(row->second.at(part)) : " -";
    }
    return text;
}

void compare_traces(Stage& real, Stage& twin) {
    if (real.trace != twin.trace) {
        const auto index =
            static_cast<std::size_t>(std::ranges::mismatch(real.trace, twin.trace).in1 - real.trace.begin());
        expect(false, "the game saw " + text_of(real.trace, index) + ", and on the twin " + text_of(twin.trace, index));
    }
    real.trace.clear();
    twin.trace.clear();
}

} // namespace

struct Driver::Operation {
    enum class Needs : std::uint8_t { Nothing, Session, Replays };

    const char* name;
    unsigned weight;
    Needs needs;
    void (*run)(Driver&);
};

Driver::Driver(const Scenario& scenario, Counts& counts, Onlooker* onlooker)
    : random_{scenario.seed}, onlooker_(onlooker),
      own_session_(scenario.in_session && onlooker == nullptr ? std::make_unique<oecs::Session>() : nullptr),
      session_(onlooker != nullptr ? &onlooker->open() : own_session_.get()),
      bare_(session_ == nullptr ? std::make_unique<BareWorld>(scenario) : nullptr),
      in_session_(session_ != nullptr ? std::make_unique<Real>(scenario, session_->systems(), session_) : nullptr),
      real_(bare_ ? bare_->real : *in_session_), twin_(scenario) {
    real_.counts = &counts;
    if (session_ != nullptr) {
        session_->fault_barrier()->set_waits_for_stacks(false);
        session_->fault_barrier()->set_loop_limit({});
        scenario.short_history ? session_->set_history_limit(scenario.crowd * 4096) : void();
    }
    on_both(swell);
    compare_traces(real_, twin_);
}

void Driver::step(const char*& name) {
    using enum Operation::Needs;
    static constexpr Operation operations[] = {
        {"play", 560, Nothing,
         [](Driver& d) {
             d.on_both([](Stage& stage, Random& random) {
                 for (std::uint64_t left = 1 + random.below(one_in(random, 24) ? 400 : 24); left > 0; --left) {
                     play(stage, random);
                 }
             });
         }},
        {"post", 100, Nothing,
         [](Driver& d) {
             d.real_.count("post");
             d.on_both([](Stage& stage, Random&) { stage.post(); });
         }},
        {"swell", 12, Nothing, [](Driver& d) { d.on_both(swell); }},
        {"shrink", 6, Nothing, [](Driver& d) { d.on_both(shrink); }},
        {"churn", 3, Nothing, [](Driver& d) { d.on_both(churn); }},
        {"subscribe", 30, Nothing, [](Driver& d) { d.on_both(change_listeners); }},
        {"follow", 10, Nothing, [](Driver& d) { d.change_followers(); }},
        {"settle", 20, Nothing, [](Driver& d) { d.settle(); }},
        {"tick", 50, Nothing, [](Driver& d) { d.advance(false); }},
        {"step", 50, Nothing, [](Driver& d) { d.advance(true); }},
        {"switch a system", 20, Nothing, [](Driver& d) { d.switch_system(); }},
        {"set threads", 4, Nothing, [](Driver& d) { d.set_threads(); }},
        {"save", 4, Nothing, [](Driver& d) { d.save(); }},
        {"load", 4, Nothing, [](Driver& d) { d.load(); }},
        {"copy", 4, Nothing, [](Driver& d) { d.copy(); }},
        {"fork", 3, Nothing, [](Driver& d) { d.fork(); }},
        {"merge", 6, Nothing, [](Driver& d) { d.quietly([&] { d.merge_level(); }); }},
        {"import", 6, Nothing, [](Driver& d) { d.quietly([&] { d.import_table(); }); }},
        {"edit", 40, Session, [](Driver& d) { d.edit(true, true); }},
        {"send", 15, Session, [](Driver& d) { d.edit_queue_or_systems(); }},
        {"undo and redo", 8, Session, [](Driver& d) { d.undo_and_redo(); }},
        {"late undo", 6, Session, [](Driver& d) { d.undo_late(); }},
        {"remember", 6, Session, [](Driver& d) { d.remember(); }},
        {"remember pauses", 2, Session, [](Driver& d) { d.remember_pauses(); }},
        {"rewind", 4, Session, [](Driver& d) { d.rewind(); }},
        {"branch", 4, Session, [](Driver& d) { d.branch(); }},
        {"switch branch", 2, Session, [](Driver& d) { d.switch_branch(); }},
        {"amend", 2, Replays, [](Driver& d) { d.amend(); }},
        {"replay", 2, Replays, [](Driver& d) { d.replay(); }},
    };
    const Operation::Needs offered = session_ == nullptr ? Nothing : real_.scenario.meddling ? Session : Replays;
    const Operation* chosen = operations;
    std::uint64_t total = 0;
    for (const Operation& operation : operations) {
        const unsigned weight = operation.needs <= offered ? operation.weight : 0;
        total += weight;
        chosen = random_.below(total) < weight ? &operation : chosen;
    }
    // An onlooker's models are compared with the game's own group alone.
    if (onlooker_ == nullptr && one_in(random_, 32)) {
        name = "present";
        present();
    }
    name = chosen->name;
    real_.reactions_left = twin_.reactions_left = 12;
    chosen->run(*this);

    compare_traces(real_, twin_);
    // The traces show most differences, and at much less cost.
    if (chosen->weight < 20 || one_in(random_, 8)) {
        compare(real_, twin_);
        real_.world.pending_changes().empty() ? check_followers(twin_.state().rows) : void();
        show(false);
    }
}

void Driver::finish() {
    settle();
    compare(real_, twin_);
    if (session_ == nullptr) {
        expect(real_.world.commands().errors().end_serial() == twin_.command_errors, "the commands' errors");
        expect(real_.world.subscriber_errors().end_serial() == twin_.subscriber_errors, "the subscribers' errors");
        return;
    }
    session_->history().first() > 0 ? real_.count("history dropped") : void();
    for (const oecs::Problem& problem : session_->problems()) {
        expect(problem.kind != oecs::ProblemKind::Recording, to_string(problem));
    }
    open_recording();
}

void Driver::on_both(const std::function<void(Stage&, Random&)>& action) {
    Random same = random_;
    action(real_, same);
    action(twin_, random_);
}

void Driver::quietly(const std::function<void()>& action) {
    const bool before = real_.hushed;
    real_.hushed = twin_.hushed = true;
    action();
    real_.post();
    twin_.post();
    real_.hushed = twin_.hushed = before;
}

void Driver::expect_same(const Picture& real, const Picture& twin) {
    if (real.rows != twin.rows) {
        const auto [mine, theirs] = std::ranges::mismatch(real.rows, twin.rows);
        expect(false, "the world has " + text_of(real.rows, mine) + ", and the twin " + text_of(twin.rows, theirs));
    }
    expect(real.queue == twin.queue, "the pending commands");
    expect(real.tick == twin.tick && real.next_system == twin.next_system, "the place in the run");
    expect(real == twin, "the systems' flags and state");
}

void Driver::compare(Real& real, Twin& twin) {
    compare_traces(real, twin);
    expect_same(real.picture(), twin.state());
    for (const auto& [asked, unseen] : twin.state().unseen) {
        const std::set<Entity> told = real.unseen(asked);
        expect(told == unseen, std::string{system_names[asked.system]} + " has yet to see " +
                                   std::to_string(told.size()) + " of part " +
                                   std::to_string(static_cast<int>(asked.part)) + ", and on the twin " +
                                   std::to_string(unseen.size()));
    }
    bool same = real.size() == twin.size();
    for (const auto& [entity, row] : twin.state().rows) {
        for (const Part kind : link_parts) {
            same = same && std::ranges::equal(real.world.sources(entity, real.id(kind)), twin.sources(entity, kind));
        }
    }
    expect(same, "the size of the world, or an entity's sources");
}

void Driver::check_followers(const Rows& rows) const {
    const bool in_past = session_ != nullptr && session_->in_past();
    for (const Follower& follower : followers_) {
        expect((in_past && !follower.is_tool()) || follower.agrees_with(rows), "what a follower has heard");
    }
}

void Driver::show(bool settled) {
    if (onlooker_ != nullptr) {
        onlooker_->look(real_, settled);
    }
}

void Driver::advance(bool one_system) {
    one_system ? real_.count("step") : real_.count("tick");
    on_both(
        [&](Stage& stage, Random& random) { attempt(stage, [&] { stage.advance(one_system, one_in(random, 2)); }); });
}

void Driver::switch_system() {
    real_.count("switch a system");
    on_both([](Stage& stage, Random& random) {
        // Those that fail are switched off often enough.
        stage.enable(meddle_system, true);
        const std::size_t system = random.below(system_count);
        stage.enable(system, !one_in(random, 4));
    });
}

void Driver::set_threads() {
    real_.count("set threads");
    real_.systems.set_threads(1 + static_cast<unsigned>(random_.below(3)));
}

void Driver::change_followers() {
    real_.count("follow");
    if (random_.below(4) < followers_.size()) {
        followers_.pop_front();
        return;
    }
    const Interest interest = any_interest(twin_, random_);
    quietly([&] { followers_.emplace_back(real_, interest, one_in(random_, 2), twin_.state().rows); });
}

// To the twin, what a group that presents does is the program's own doing. It must see each event of a tick, although
// the world has dropped them by then.
void Driver::present() {
    if (!presenter_) {
        presenter_.emplace(real_.world, "draw").set_presents(true);
        presenter_->add("look", [this](oecs::Events<sample::Noise> noises) {
            std::ranges::for_each(noises, [&](sample::Noise noise) { presented_ += noise.level; });
        });
        presenter_->add("poke", [this] {
            on_both([](Stage& stage, Random& random) { attempt(stage, [&] { poke(stage, random); }); });
        });
    }
    real_.reactions_left = twin_.reactions_left = 12;
    presenter_->set_enabled("poke", false);
    presenter_->run_logical();
    presented_ = twin_.announced = 0;
    presenter_->set_enabled("poke", true);
    presenter_->run_timed(0.5F);
    advance(one_in(random_, 4));
    presenter_->set_enabled("poke", false);
    presenter_->run_logical();
    expect(presented_ == twin_.announced, "the events that a group which presents has seen");
    compare_traces(real_, twin_);
}

void Driver::settle() {
    real_.count("drain");
    if (session_ != nullptr) {
        session_->start_recording(); // which ends the step that the game's own writes are gathering in
        const auto logged =
            std::ranges::count(session_->commands(), oecs::CommandStatus::Enqueued, &oecs::CommandEntry::status);
        expect(logged == std::ssize(twin_.state().queue), "the commands that are logged as pending");
    }
    quietly([&] {
        session_ != nullptr ? session_->drain() : real_.drain();
        twin_.drain();
    });
    check_followers(twin_.state().rows);
    show(true);
}

} // namespace simulation
