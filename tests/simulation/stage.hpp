#pragma once

// What the simulated game is played on: the real world, or its twin. The game is written once, in game.cpp, and plays
// on each in turn. It notes all that it sees, and the two traces must be the same.

#include "counts.hpp"
#include "picture.hpp"

namespace simulation {

/// What a seed decides for the whole of its run.
struct Scenario {
    explicit Scenario(std::uint64_t number)
        : seed(number), crowd(number % 9 == 0   ? 2600
                              : number % 9 == 5 ? 150
                                                : 24),
          steps(crowd > 1000 ? 200 : 1200), in_session(number % 4 != 3), meddling(number % 2 == 1 || number % 8 == 0),
          reads_previous_tick(number % 3 == 0), short_history(number % 5 == 0) {}

    std::uint64_t seed;
    /// About the most entities.
    std::size_t crowd;
    int steps;
    /// If not, nothing records the world, and a system's exception reaches the caller.
    bool in_session;
    /// Whether subscribers change the world. They come and go unrecorded, so such a run cannot be replayed.
    bool meddling;
    bool reads_previous_tick;
    bool short_history;
};

/// A subscriber of the game.
struct Listener {
    enum class Temper : std::uint8_t { Quiet, Throws, Meddles };

    std::uint32_t number = 0;
    Interest interest{};
    Temper temper = Temper::Quiet;
    /// Whether it takes whole batches. Those of a query are sorted first, because their order is not promised.
    bool batches = false;
};

/// One line of a trace.
struct Sight {
    const char* what = "";
    std::uint64_t subject = 0, detail = 0;

    friend bool operator==(const Sight&, const Sight&) = default;
};

/// Misuse of a verb throws oecs::Error.
class Stage {
public:
    /// For QueuesAt, Add and Set link to the entity that is the value. Patch moves the source within a queue and Unlink
    /// takes it out of one, and the value only chooses among those that there are.
    enum class Write : std::uint8_t { Add, Set, Patch, Unmarked, Unlink };
    /// The reference that a loop hands out.
    struct Held {
        std::function<std::uint32_t()> read;
        std::function<void(std::uint32_t)> write;
        /// The optional Health, if the loop takes it and the entity has it.
        std::optional<std::uint32_t> beside{};
    };
    using Body = std::function<void(Entity, const Held&)>;

    explicit Stage(const Scenario& played) : scenario(played) {}
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    virtual ~Stage() = default;

    [[nodiscard]] virtual std::size_t size() const = 0;
    /// The highest id that is alive, and the first entity from an id on. With none alive, the singletons.
    [[nodiscard]] virtual std::uint32_t last_id() const = 0;
    [[nodiscard]] virtual Entity from(std::uint32_t id) const = 0;
    [[nodiscard]] virtual bool has(Entity entity, Part part) const = 0;

    virtual Entity create() = 0;
    virtual void destroy(Entity entity) = 0;
    virtual Entity clone(Entity entity) = 0;
    virtual void clear() = 0;
    /// `typed` chooses between the two forms of the world's verb.
    virtual void write(Write how, Entity entity, Part part, std::uint32_t value, bool typed) = 0;
    virtual bool remove(Entity entity, Part part) = 0;
    virtual void mark(const Terms& terms, Part part) = 0;
    virtual void mark(Entity entity, Part part) = 0;

    /// Over Name, Health or Bulky, with `select` or with `for_each`.
    virtual void loop(const Terms& terms, Part part, bool selects, const Body& body) = 0;
    virtual void each_source(Entity target, Part kind, const std::function<void(Entity)>& body) = 0;

    virtual void subscribe(const Listener& listener) = 0;
    virtual void unsubscribe(std::uint32_t number) = 0;
    virtual void post() = 0;
    virtual void enqueue(std::uint32_t seed) = 0;
    virtual void drain() = 0;
    virtual void announce(std::uint32_t level) = 0;
    virtual void enable(std::size_t system, bool on) = 0;
    /// Runs a tick, or one system of it.
    virtual void advance(bool one_system, bool timed) = 0;

    void see(const char* what, std::uint64_t subject = 0, std::uint64_t detail = 0) {
        trace.push_back({what, subject, detail});
    }
    void count(Kind kind) const {
        if (counts != nullptr) {
            counts->add(kind);
        }
    }

    const Scenario scenario;
    std::vector<Sight> trace;
    /// Null for all but the world that is under test.
    Counts* counts = nullptr;
    /// The numbers of the subscribers, and of the last to come.
    std::vector<std::uint32_t> listeners;
    std::uint32_t last_listener = 0;
    /// How many more times subscribers may react in this step, which bounds their answers to each other.
    int reactions_left = 0;
    /// A command enqueues only those with lower seeds than its own, so that every drain ends.
    std::uint32_t seed_limit = number_limit;
    /// Subscribers ignore what they hear meanwhile. It is set where the order of changes is not promised.
    bool hushed = false;
};

} // namespace simulation
