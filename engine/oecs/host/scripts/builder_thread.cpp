#include <oecs/host/scripts/detail/builder_thread.hpp>

#include <oecs/types/error.hpp>

#include <algorithm>
#include <utility>

namespace oecs::detail {

BuilderThread::BuilderThread(const ScriptOptions& options) {
    if (!watch_.watch({options.folder})) {
        throw Error{"the scripts in " + options.folder.native() +
                    " cannot be watched; check its permissions, and the limit fs.inotify.max_user_watches"};
    }
    thread_ = std::thread{[this, options] { run(options); }};
}

BuilderThread::~BuilderThread() {
    stopping_ = true;
    watch_.wake();
    thread_.join();
}

void BuilderThread::run(const ScriptOptions& options) {
    ScriptBuilder builder{options, watch_, [this](std::vector<ScriptNews> news) { keep(std::move(news)); }};
    while (!stopping_) {
        const std::uint64_t asked = asked_;
        builder.work();
        {
            const std::scoped_lock lock{mutex_};
            settled_ = builder.is_settled() ? asked : settled_;
            warm_ = builder.is_warm() ? asked : warm_;
        }
        answered_.notify_all();
        builder.wait();
    }
}

void BuilderThread::keep(std::vector<ScriptNews> news) {
    const std::scoped_lock lock{mutex_};
    for (ScriptNews& latest : news) {
        // If nobody polls, as while a game stands in a debugger, only the last of each kind is worth its memory.
        std::erase_if(news_, [&](const ScriptNews& old) { return old.file == latest.file && old.kind == latest.kind; });
        news_.push_back(std::move(latest));
    }
    has_news_ = true;
    if (wake_) {
        wake_();
    }
}

std::vector<ScriptNews> BuilderThread::take_news() {
    if (!has_news_) {
        return {};
    }
    const std::scoped_lock lock{mutex_};
    has_news_ = false;
    return std::exchange(news_, {});
}

void BuilderThread::on_news(std::function<void()> wake) {
    const std::scoped_lock lock{mutex_};
    wake_ = std::move(wake);
    if (wake_ && has_news_) {
        wake_();
    }
}

void BuilderThread::wait(bool until_warm) {
    std::unique_lock lock{mutex_};
    const std::uint64_t number = ++asked_;
    watch_.wake();
    answered_.wait(lock, [&] { return (until_warm ? warm_ : settled_) >= number; });
}

} // namespace oecs::detail
