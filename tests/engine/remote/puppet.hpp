#pragma once

// The arena in a process of its own, with an agent. The test program is that process too, when given --puppet, and
// takes orders on its standard input.

#include <engine/history/arena.hpp>

#undef slots // the scheduler has a member of that name

#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/modules/succession.hpp>
#include <oecs/io/checksum.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/schema/type_builder.hpp>

#include <QCoreApplication>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <csignal>
#include <iostream>
#include <sstream>

#include <poll.h>
#include <unistd.h>

namespace puppet {

using namespace std::chrono_literals;

inline constexpr int patience_ms = 120'000;

inline std::string digest(const oecs::World& world) {
    return std::to_string(oecs::detail::checksum(oecs::save_to_bytes(world)));
}

struct Mote {
    int age = 0;
};
OECS_COMPONENT(Mote, age);

class Game {
public:
    Game(const std::string& name, std::uint64_t seed, const oecs::AgentOptions& options)
        : game_("arena", seed), random_(seed), agent_(game_.world(), game_.systems(), name, options) {}

    /// Until its input ends.
    void play() {
        std::cout << agent_.socket().string() << std::endl;
        for (std::string line;;) {
            agent_.poll();
            if (runs_) {
                ++calls_;
                ticks_ended_ += game_.systems().run_timed(0.01F) ? 1 : 0;
                if (late_) {
                    late_->run_logical();
                }
            }
            for (pollfd input{0, POLLIN, 0}; ::poll(&input, 1, line.empty() ? 1 : 0) > 0;) {
                char next = 0;
                if (::read(0, &next, 1) != 1) {
                    return;
                }
                if (next == '\n') {
                    std::cout << obey(std::exchange(line, {})) << std::endl;
                    break;
                }
                line += next;
            }
        }
    }

private:
    std::string obey(const std::string& line) {
        oecs::World& world = game_.world();
        std::istringstream words{line};
        std::string order;
        std::uint32_t number = 0;
        words >> order >> number;
        if (order == "act") {
            arena::act(game_, random_);
        } else if (order == "ticks") {
            for (; number > 0; --number) {
                game_.systems().run_timed(0.01F);
            }
        } else if (order == "run") {
            runs_ = number != 0;
        } else if (order == "status") {
            return std::string{agent_.is_attached() ? "attached" : "alone"} + (agent_.is_paused() ? " paused" : "");
        } else if (order == "tick") {
            return std::to_string(world.tick());
        } else if (order == "refused") {
            return std::to_string(calls_ - ticks_ended_);
        } else if (order == "scratch") {
            return std::to_string(std::exchange(world.get<arena::Health>(world.find(number)).scratch, 77));
        } else {
            change(order);
        }
        agent_.poll();
        return digest(world);
    }

    void change(const std::string& order) {
        oecs::World& world = game_.world();
        if (order == "mana") {
            const oecs::TypeRef mana =
                oecs::TypeBuilder::component("mod::Mana").field("amount", oecs::Value::of(9)).build();
            world.register_type(*mana);
        } else if (order == "reload") {
            const oecs::TypeRef next = oecs::TypeBuilder::component("mod::Mana")
                                           .field("school", oecs::Value::of(std::string{"fire"}))
                                           .field("amount", oecs::Value::of(0.0))
                                           .build();
            oecs::detail::Succession types;
            types.arriving = {next.get()};
            oecs::detail::reload_types(game_.systems(), types);
        } else if (order == "late") {
            late_.emplace(world, "late").add("tidy", [] {});
            late_->add("count", [](oecs::World& own) { own.get_singleton<oecs::Random>().next(); });
            agent_.add(*late_);
        } else if (order == "unplan") {
            game_.systems().remove("plan");
        } else if (order == "barrier") {
            barrier_.emplace(game_.systems());
        } else if (order == "faulty") {
            game_.systems().add("spoil", [](oecs::World& own) { own.get<arena::Health>(own.find(2)).value = 55; });
            game_.systems().add("faulty", [] { throw oecs::Error{"out of bounds"}; });
        } else if (order == "spoilt") {
            const oecs::Query either = world.query().any<arena::Frozen, arena::Health>().build();
            game_.systems().add("spoil", either, [](oecs::World& own) {
                own.get<arena::Position>(own.find(2)).x = std::numeric_limits<float>::quiet_NaN();
            });
        } else if (order == "watchful") {
            game_.systems().add("watch", world.query().changed<arena::Health>().added<arena::Bag>().build(),
                                [](oecs::World& own, const oecs::Query& news) { (void)own.count(news); });
        } else if (order == "crowd") {
            // A tick now hands the recorder so much that the game does not wait for its steps to be sent.
            for (int i = 0; i < 20'000; ++i) {
                world.create<Mote>();
            }
            game_.systems().add("drift", [](oecs::World& own) { own.for_each<Mote>([](Mote& mote) { ++mote.age; }); });
        } else if (order == "abort" || order == "exit") {
            game_.systems().run_timed(0.01F);
            order == "abort" ? std::abort() : std::exit(3);
        } else if (order == "doomed") {
            game_.systems().add("doomed", [] { std::raise(SIGKILL); });
        }
    }

    oecs::GameInstance game_;
    std::optional<oecs::SystemGroup> late_;
    oecs::Random random_;
    oecs::Agent agent_;
    std::optional<oecs::FaultBarrier> barrier_;
    bool runs_ = false;
    std::uint64_t calls_ = 0;
    std::uint64_t ticks_ended_ = 0;
};

/// Pauses a game, says so, and goes on taking in its steps until it is killed.
[[noreturn]] inline void inspect(const std::string& name, bool pauses) {
    const auto session = oecs::attach(name, {.pause = pauses});
    std::cout << "attached" << std::endl;
    for (;;) {
        session->attachment()->wait(1s);
    }
}

/// Returns false unless the arguments ask for one of the two above.
inline bool run(const std::vector<std::string>& arguments) {
    if (arguments.size() == 3 && arguments[0] == "--inspector") {
        inspect(arguments[1], arguments[2] == "pause");
    }
    if (arguments.size() != 5 || arguments[0] != "--puppet") {
        return false;
    }
    Game{arguments[1],
         std::stoull(arguments[2]),
         {.history_bytes = std::stoull(arguments[3]),
          .backlog_bytes = std::stoull(arguments[4]),
          .max_message_bytes = 1U << 24U,
          .message_timeout = arguments[1] == "hasty" ? 300ms : 120s}}
        .play();
    return true;
}

/// One of them, from the test's side. It is killed with this.
class Process {
public:
    explicit Process(const QStringList& arguments) {
        process_.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        process_.start(QCoreApplication::applicationFilePath(), arguments);
        first_line = line();
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() { kill(); }

    std::string ask(const std::string& order) {
        process_.write((order + '\n').c_str());
        return line();
    }
    void tell(const std::string& order) {
        process_.write((order + '\n').c_str());
        process_.waitForBytesWritten(patience_ms);
    }
    /// Returns whether it came to answer so.
    bool comes_to(const std::string& order, const std::string& answer) {
        return QTest::qWaitFor([&] { return ask(order) == answer; }, patience_ms);
    }
    void kill() {
        process_.kill();
        process_.waitForFinished(patience_ms);
    }
    /// Returns its exit status.
    int quit() {
        process_.closeWriteChannel();
        process_.waitForFinished(patience_ms);
        return process_.exitStatus() == QProcess::NormalExit ? process_.exitCode() : -1;
    }
    /// Lets it run its destructors and leave as a program does, unless it has ended already.
    void let_end() {
        if (process_.state() == QProcess::Running) {
            signal(SIGCONT);
            quit();
        }
    }
    void signal(int number) const { ::kill(static_cast<pid_t>(id()), number); }
    [[nodiscard]] std::int64_t id() const { return process_.processId(); }

    std::string first_line;

private:
    std::string line() {
        while (!process_.canReadLine()) {
            if (!process_.waitForReadyRead(patience_ms)) {
                throw std::runtime_error{"the other process does not answer"};
            }
        }
        return process_.readLine().chopped(1).toStdString();
    }

    QProcess process_;
};

struct Options {
    QString name = "arena";
    /// An even seed makes 2,200 entities, and an odd one 12.
    std::uint64_t seed = 1;
    std::size_t history_bytes = 0;
    std::size_t backlog_bytes = std::size_t{16} << 20U;
};

class Running : public Process {
public:
    explicit Running(const Options& options = {})
        : Process({"--puppet", options.name, QString::number(options.seed), QString::number(options.history_bytes),
                   QString::number(options.backlog_bytes)}) {}
    ~Running() { let_end(); }

    [[nodiscard]] const std::string& socket() const { return first_line; }
};

/// Takes in the game's messages until `holds`. Returns false if that never comes.
inline bool follow_until(oecs::Session& session, const std::function<bool()>& holds) {
    const QDeadlineTimer deadline{patience_ms};
    while (!holds() && !deadline.hasExpired()) {
        session.attachment()->wait(20ms);
    }
    return holds();
}

inline bool comes_to_be(oecs::Session& session, const std::string& wanted) {
    return follow_until(session, [&] { return digest(session.world()) == wanted; });
}

inline std::unique_ptr<oecs::Session> attach(const std::string& name = "arena", bool pause = false) {
    return oecs::attach(name, {.pause = pause, .patience = std::chrono::seconds{120}});
}

inline bool reaches(oecs::Session& session, oecs::Attachment::State state) {
    return follow_until(session, [&] { return session.attachment()->state() == state; });
}

/// A new folder for a test's files and sockets.
class Folder {
public:
    Folder() { qputenv("OECS_SOCKET_DIR", path("sockets").c_str()); }

    [[nodiscard]] std::filesystem::path root() const { return folder_.path().toStdString(); }
    [[nodiscard]] std::filesystem::path path(const char* name) const { return root() / name; }

private:
    QTemporaryDir folder_;
};

/// Is the other process if the arguments say so, and otherwise runs the tests.
template <class Test> int main(int count, char** arguments) {
    if (run({arguments + 1, arguments + count})) {
        return 0;
    }
    const QCoreApplication application{count, arguments};
    Test test;
    return QTest::qExec(&test, count, arguments);
}

} // namespace puppet
