#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace oecs::detail {

/// A program started without a shell, in the C locale, whose output and errors are collected together.
class ChildProcess {
public:
    /// Starts the first argument, which is looked for on the PATH, in `folder` or else in this program's working
    /// folder. Throws Error if it cannot be started.
    explicit ChildProcess(const std::vector<std::string>& arguments, const std::string& folder = {});
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    /// Kills the program, and whatever it has started, if it has not ended.
    ~ChildProcess();

    /// Writes the whole of the program's standard input. Until then, the program waits if it reads that.
    void feed(std::string_view input);

    /// A descriptor that becomes readable when the program has more output, or has ended.
    [[nodiscard]] int descriptor() const { return output_pipe_; }
    /// Collects output without waiting, and returns whether the program has ended.
    bool poll();
    /// Waits for the program to end, and returns whether it succeeded.
    bool wait();

    [[nodiscard]] bool succeeded() const { return id_ == 0 && status_ == 0; }
    /// The first megabyte of what the program has printed.
    [[nodiscard]] const std::string& output() const { return output_; }

private:
    void reap();

    int id_ = 0; ///< 0 once it has ended
    int status_ = 0;
    int input_pipe_ = -1;
    int output_pipe_ = -1;
    std::string output_;
};

} // namespace oecs::detail
