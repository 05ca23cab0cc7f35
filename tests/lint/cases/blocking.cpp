#include <oecs/oecs.hpp>

#include <condition_variable>
#include <future>
#include <thread>

#include <unistd.h>

using namespace std::chrono_literals;

// Outside a script, a component may own memory.
struct Label {
    std::string text;
};
OECS_COMPONENT(Label, text);

std::future<int> answer;

void nap() {
    usleep(1); // <- ENG0003
}

void by_name(oecs::World& /*world*/) {
    sleep(1); // <- ENG0003
    nap();
}

void added_elsewhere(oecs::World& /*world*/, oecs::Tick /*now*/) {
    answer.wait(); // <- ENG0003
}

void no_system(oecs::World& /*world*/) {
    sleep(1);
}

struct Loader {
    std::thread thread;

    void run() {
        thread.join(); // <- ENG0003
    }
    void stop() { thread.join(); }
};

struct Described {
    int value = 0;

    void run() {
        value = answer.get(); // <- ENG0003
    }
};
OECS_SYSTEM(Described, value);

struct Sleeper {
    void tick() const {
        std::this_thread::sleep_for(1ms); // <- ENG0003
    }
};
OECS_BEHAVIOUR(Sleeper);

struct Guard {
    void wait() {}
    void sleep() {}
};

void add_systems(oecs::SystemGroup& systems, Loader& loader, std::condition_variable& ready, std::mutex& mutex) {
    std::this_thread::sleep_for(1ms);
    systems.add("by name", by_name);
    systems.add("lent", std::ref(loader));
    systems.add("lambda", [&](oecs::World& world) {
        std::unique_lock lock{mutex};
        ready.wait(lock); // <- ENG0003
        world.for_each<Label>([](auto& /*label*/) {
            (void)answer.wait_for(5ms); // <- ENG0003
        });
    });
    systems.add("patient", [] {
        if (answer.wait_for(0s) == std::future_status::ready) {
            (void)answer.get();
        }
        std::thread{[] { sleep(1); }}.detach();
        std::vector<Guard> guards(2);
        guards[0].wait();
        guards[1].sleep();
        usleep(1); // NOLINT
    });
}
