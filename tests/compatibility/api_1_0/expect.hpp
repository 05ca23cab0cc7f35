#pragma once

#define EXPECT(...) promised::expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_THROW(Exception, ...) EXPECT(promised::throws<Exception>([&] { (void)(__VA_ARGS__); }))

namespace promised {

void expect(bool holds, const char* text, const char* file, int line);

template <class Exception, class Action> bool throws(Action action) {
    try {
        action();
    } catch (const Exception&) {
        return true;
    }
    return false;
}

/// For what has to exist, and whose value depends on the machine or may change.
template <class... T> void mention(const T&... /*values*/) {}

// One for each part. They run in an empty folder, and `module` is the file of the game in farm.cpp.
void types();
void schema();
void core();
void systems();
void snapshot();
void tables();
void history();
void host(const char* module);
void debug();
void remote();

} // namespace promised
