#include "game.hpp"

#include <oecs/core/internal/at_exit.hpp>

namespace simulation {

namespace {

using Write = Stage::Write;

void play_near(Stage& stage, Random& random, Entity near, int depth);

Terms any_terms(Random& random) {
    Terms terms{.prefabs = one_in(random, 6)};
    for (Parts* list : {&terms.with, &terms.without, &terms.any, &terms.any}) {
        *list |= one_in(random, 3) ? bit(any_part(random)) : 0;
    }
    return terms;
}

// Anywhere but in a system, the terms that it adds are refused.
Terms any_loop_terms(Random& random) {
    Terms terms = any_terms(random);
    for (Parts* list : {&terms.changed, &terms.added}) {
        *list = one_in(random, 8) ? bit(any_part(random)) : 0;
        terms.with |= *list;
    }
    terms.optional = one_in(random, 3);
    return terms;
}

void set(Stage& stage, Random& random, Entity entity, Part part) {
    const std::uint32_t value = any_value(stage, random, part);
    stage.write(Write::Set, entity, part, value, one_in(random, 2));
}

void write(Stage& stage, Random& random, Entity entity) {
    const Part part = any_part(random);
    const std::uint32_t value = any_value(stage, random, part);
    // Now and then the wrong verb, which must be refused.
    const bool has = stage.has(entity, part) != one_in(random, 40);
    Write how = has ? Write::Patch : Write::Add;
    if (has && part == Part::Bulky && one_in(random, 2)) {
        how = Write::Unmarked;
        stage.count("unmarked write");
    } else if (part == Part::QueuesAt) {
        how = std::array{Write::Add, Write::Set, Write::Set, Write::Patch, Write::Unlink}[random.below(5)];
        stage.count("queue");
    } else if (is_link(part)) {
        stage.count("link");
    } else if (one_in(random, 2)) {
        how = Write::Set;
        stage.count("set");
    } else {
        has ? stage.count("patch") : stage.count("add");
    }
    stage.write(how, entity, part, value, one_in(random, 2));
}

void create(Stage& stage, Random& random) {
    stage.count("create");
    const Entity entity = stage.create();
    stage.see("created", entity.bits());
    write(stage, random, entity);
}

void visit(Stage& stage, Random& random, Entity entity, Part part, const Stage::Held& held, int depth) {
    stage.count("change in a loop");
    if (one_in(random, 3)) {
        held.write(any_number(random));
        part == Part::Bulky ? void() : stage.mark(entity, part);
    }
    if (one_in(random, 6)) {
        // The newcomer may take its id, and must not take its row.
        stage.destroy(entity);
        set(stage, random, stage.create(), part);
        stage.see("a reference to a removed row", entity.bits(), held.read());
    }
    if (one_in(random, 100)) {
        throw oecs::Error{"the loop is left"};
    }
    play_near(stage, random, entity, depth + 1);
}

void loop(Stage& stage, Random& random, int depth) {
    stage.count("loop");
    depth > 0 ? stage.count("nested loop") : void();
    const Part part = std::array{Part::Name, Part::Health, Part::Bulky}[random.below(3)];
    const Terms terms = any_loop_terms(random);
    const std::uint64_t calm = 1 + random.below(stage.size() / 8 + 1);
    stage.loop(terms, part, one_in(random, 2), [&](Entity entity, const Stage::Held& held) {
        stage.see("a loop's visit", entity.bits(), held.read());
        stage.see("an optional component", held.beside.value_or(number_limit));
        held.beside ? stage.count("optional component") : void();
        (terms.changed | terms.added) != 0 ? stage.count("visit to what changed") : void();
        if (one_in(random, calm)) {
            visit(stage, random, entity, part, held, depth);
        }
    });
}

void walk_sources(Stage& stage, Random& random, Entity target, int depth) {
    stage.count("sources");
    const Part kind = std::array{Part::ChildOf, Part::Follows, Part::QueuesAt}[random.below(3)];
    stage.each_source(target, kind, [&](Entity source) {
        stage.see("a source", source.bits(), target.bits());
        if (const Entity later = stage.from(source.id() + 1); stage.has(later, kind) && one_in(random, 2)) {
            set(stage, random, later, kind);
        }
        one_in(random, 3) ? play_near(stage, random, source, depth + 1) : void();
    });
}

void play_rarity(Stage& stage, Random& random, Entity entity) {
    const std::uint64_t choice = random.below(100);
    if (choice < 25) {
        stage.count("mark");
        const Terms terms = any_loop_terms(random);
        stage.mark(terms, any_part(random));
    } else if (choice < 45 && stage.size() < stage.scenario.crowd) {
        stage.count("clone");
        stage.see("cloned", stage.clone(entity).bits());
    } else if (choice < 65) {
        stage.count("emit");
        stage.announce(any_number(random));
    } else if (choice < 80) {
        stage.count("drain");
        stage.drain();
    } else if (choice < 99) {
        stage.count("post");
        stage.post();
    } else if (one_in(random, 1 + stage.size() / 8)) {
        stage.count("clear");
        stage.clear();
    }
}

void play_near(Stage& stage, Random& random, Entity near, int depth) {
    const Entity entity =
        near ? stage.from(near.id() + static_cast<std::uint32_t>(random.below(3))) : any_entity(stage, random);
    const std::uint64_t choice = random.below(100);
    attempt(stage, [&] {
        if (choice < 16 && random.below(stage.scenario.crowd * 3 / 2) >= stage.size()) {
            create(stage, random);
        } else if (choice < 16) {
            stage.count("destroy");
            stage.destroy(entity);
        } else if (choice < 64) {
            write(stage, random, entity);
        } else if (choice < 77) {
            stage.count("remove");
            const Part part = any_part(random);
            stage.see("removed", entity.bits(), stage.remove(entity, part));
            one_in(random, 4) ? set(stage, random, entity, part) : void();
        } else if (choice < 81 && stage.seed_limit > 0) {
            stage.count("enqueue");
            stage.enqueue(any_number(random) % stage.seed_limit);
        } else if (choice < 88 && depth < 3) {
            loop(stage, random, depth);
        } else if (choice < 92 && depth < 3) {
            walk_sources(stage, random, one_in(random, 3) ? stage.from(2) : entity, depth);
        } else {
            play_rarity(stage, random, entity);
        }
    });
}

} // namespace

Part any_part(Random& random) {
    // A source needs several turns to gather several links.
    const Part part = one_in(random, 12) ? Part::QueuesAt : parts[random.below(std::size(parts))];
    return part == Part::Prefab && !one_in(random, 4) ? Part::Health : part;
}

Entity any_entity(const Stage& stage, Random& random) {
    const Entity entity = stage.from(2 + static_cast<std::uint32_t>(random.below(stage.last_id())));
    const std::uint64_t choice = random.below(100);
    return choice == 0 ? entity_of(entity.bits() - 1) : choice < 3 ? Entity::singleton : entity;
}

std::uint32_t any_value(const Stage& stage, Random& random, Part part) {
    if (holds_entity(part) || part == Part::QueuesAt) {
        // The first entity gathers a crowd of sources.
        return (one_in(random, 4) ? stage.from(2) : any_entity(stage, random)).bits();
    }
    return is_tag(part) ? 0 : any_number(random);
}

Interest any_interest(const Stage& stage, Random& random) {
    const std::uint64_t kind = random.below(6);
    if (kind >= 4) {
        return {.entity = stage.from(1 + static_cast<std::uint32_t>(random.below(stage.last_id())))};
    }
    return kind == 0 ? Interest{} : kind == 1 ? Interest{any_part(random)} : Interest{{}, any_terms(random)};
}

void attempt(Stage& stage, const std::function<void()>& action) {
    try {
        action();
    } catch (const oecs::Error&) {
        stage.count("refusal");
        stage.see("a refusal");
    }
}

void play(Stage& stage, Random& random) {
    play_near(stage, random, Entity::null, 0);
}

void poke(Stage& stage, Random& random) {
    stage.announce(any_number(random));
    one_in(random, 2) ? stage.enqueue(any_number(random)) : void();
    one_in(random, 4) ? create(stage, random) : write(stage, random, any_entity(stage, random));
}

void swell(Stage& stage, Random& random) {
    stage.count("swell");
    const std::size_t crowd = stage.scenario.crowd;
    const std::uint64_t every = 1 + random.below(6);
    for (std::size_t i = 0, wanted = crowd - random.below(crowd / 2); stage.size() < wanted; ++i) {
        const Entity entity = stage.create();
        stage.see("created", entity.bits());
        attempt(stage, [&] { set(stage, random, entity, i % every == 0 ? Part::Bulky : any_part(random)); });
        i % 7 != every ? set(stage, random, entity, Part::Name) : void();
        i % 3 == 0 ? set(stage, random, entity, std::array{Part::Fuse, Part::Health, Part::Regrow}[i / 3 % 3]) : void();
    }
    stage.last_id() >= 1024 ? stage.count("second page") : void();
}

void shrink(Stage& stage, Random& random) {
    stage.count("shrink");
    const std::uint64_t spared = random.below(30);
    for (std::uint32_t id = 2; id <= stage.last_id(); ++id) {
        const Entity entity = stage.from(id);
        id = entity.id();
        random.below(100) >= spared ? stage.destroy(entity) : void();
    }
}

void churn(Stage& stage, Random& random) {
    stage.count("churn");
    // Some stop just short, so that any other operation may be the one that retires the id.
    const std::uint32_t last = Entity::max_version - static_cast<std::uint32_t>(random.below(3));
    Entity entity;
    do {
        entity = stage.create();
        stage.destroy(entity);
    } while (entity.version() < last);
    stage.see("created", entity.bits());
    entity.version() == Entity::max_version ? stage.count("retired id") : void();
}

void change_listeners(Stage& stage, Random& random) {
    std::vector<std::uint32_t>& numbers = stage.listeners;
    if (random.below(8) >= numbers.size()) {
        stage.count("subscribe");
        Listener listener{++stage.last_listener, any_interest(stage, random)};
        listener.temper = static_cast<Listener::Temper>(random.below(stage.scenario.meddling ? 3 : 2));
        listener.batches = listener.interest.query || one_in(random, 2);
        numbers.push_back(listener.number);
        stage.subscribe(listener);
        return;
    }
    stage.count("unsubscribe");
    for (std::size_t left = one_in(random, 5) ? numbers.size() : 1; left > 0; --left) {
        const auto leaving = numbers.begin() + static_cast<std::ptrdiff_t>(random.below(numbers.size()));
        stage.unsubscribe(*leaving);
        numbers.erase(leaving);
    }
}

void hear(Stage& stage, const Listener& listener, std::span<const Note> notes) {
    if (stage.hushed) {
        return;
    }
    listener.interest.entity ? stage.count("observed entity changes") : void();
    for (const Note& note : notes) {
        stage.see("a change", std::uint64_t{listener.number} << 32U | note.entity.bits(),
                  std::uint64_t{note.last} << 32U | note.part << 4U | static_cast<unsigned>(note.kind));
    }
    Random random{stage.trace.back().subject ^ stage.trace.back().detail * 31 ^ stage.size()};
    if (listener.temper == Listener::Temper::Quiet || stage.reactions_left == 0 || !one_in(random, 3)) {
        return;
    }
    --stage.reactions_left;
    if (listener.temper == Listener::Temper::Meddles) {
        stage.count("subscriber mutates");
        play(stage, random);
        one_in(random, 20) ? change_listeners(stage, random) : void();
    }
    if (one_in(random, 8)) {
        stage.count("subscriber throws");
        throw oecs::Error{"the subscriber gives up"};
    }
}

void run_command(Stage& stage, std::uint32_t seed) {
    stage.count("command runs");
    stage.see("a command", seed);
    stage.seed_limit = seed;
    const oecs::detail::AtExit end{[&] { stage.seed_limit = number_limit; }};
    Random random{seed + number_limit * stage.size()};
    play(stage, random);
    if (one_in(random, 8)) {
        stage.count("command throws");
        throw oecs::Error{"the command gives up"};
    }
    play(stage, random);
}

// It may run beside other systems, so it leaves the trace alone.
void run_watch_system(Stage& stage) {
    for (const Terms& terms : {Terms{.with = bit(Part::Name), .changed = bit(Part::Name)},
                               Terms{.with = bit(Part::Frozen), .added = bit(Part::Frozen)}}) {
        stage.loop(terms, Part::Name, false, [&](Entity entity, const Stage::Held& held) {
            held.write((held.read() + 1) % number_limit);
            stage.mark(entity, Part::Name);
        });
    }
}

void run_meddle_system(Stage& stage, std::uint64_t tick_number, bool timed) {
    stage.see("a tick", tick_number, timed);
    Random random{stage.scenario.seed << 40U | tick_number << 16U | stage.size()};
    for (std::uint64_t left = random.below(24); left > 0; --left) {
        play(stage, random);
    }
    if (one_in(random, 20)) {
        stage.count("system throws");
        throw oecs::Error{"the system gives up"};
    }
}

} // namespace simulation
