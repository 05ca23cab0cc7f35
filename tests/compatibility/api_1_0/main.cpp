// A program written for oecs 1.0, which uses the whole of its public API. Every later version must compile it and
// pass its checks, so THIS FOLDER IS NEVER EDITED: if it fails, mend the library. What a later version adds goes in
// a folder of its own. See docs/compatibility.md.

#include "expect.hpp"

#include <cstdio>
#include <filesystem>

namespace {
int checks = 0;
int failures = 0;
} // namespace

void promised::expect(bool holds, const char* text, const char* file, int line) {
    ++checks;
    if (!holds) {
        ++failures;
        std::fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
    }
}

int main(int count, char** arguments) {
    if (count != 3) {
        std::fprintf(stderr, "Give the farm's module, and a folder to work in.\n");
        return 2;
    }
    const std::filesystem::path folder = std::filesystem::absolute(arguments[2]) / "api_1_0.work";
    std::filesystem::remove_all(folder);
    std::filesystem::create_directories(folder / "empty");
    std::filesystem::current_path(folder);

    promised::types();
    promised::schema();
    promised::core();
    promised::systems();
    promised::snapshot();
    promised::tables();
    promised::history();
    promised::host(arguments[1]);
    promised::debug();
    promised::remote();
    std::printf("%d of %d checks failed\n", failures, checks);
    return failures == 0 ? 0 : 1;
}
