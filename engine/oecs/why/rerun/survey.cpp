#include <oecs/why/rerun/detail/survey.hpp>

#include <oecs/systems/scheduler.hpp>

namespace oecs::detail {

using ReadSource = SurveyedRead::Source;

void Survey::at_clock(std::uint32_t clock, std::function<void()> action) {
    alarm_ = clock;
    on_alarm_ = std::move(action);
}

void Survey::begin(SurveyResult* result, Writer sender) {
    result_ = result;
    writer_ = sender;
    state_.read_spy = this;
    if (result_ != nullptr) {
        result_->has_write = false;
    }
    if (alarm_ == 0 && on_alarm_) {
        on_alarm_();
    }
}

template <class Body> void Survey::hear(const Body& body) {
    unwatch_stores();
    look_for_write();
    ++clock_;
    body();
    if (clock_ == alarm_ && on_alarm_) {
        on_alarm_();
    }
}

void Survey::look_for_write() {
    if (result_ != nullptr && !cache_ && subject_.has_changed()) {
        result_->has_write = true;
        result_->is_store = playing_ == nullptr;
        result_->point = playing_ != nullptr ? *playing_ : here();
    }
}

SurveyPoint Survey::here() const {
    SurveyPoint point{clock_, reads_};
    for (auto loop = loops_.end() - std::min(std::ssize(loops_), std::ssize(point.loops)); loop != loops_.end();
         ++loop) {
        if (loop->open.turn != 0) {
            point.loops[point.loop_count++] = loop->open;
        }
    }
    return point;
}

void Survey::note(ReadSource source, TypeId type, std::uint32_t key, bool writes) {
    if (result_ == nullptr) {
        return;
    }
    const auto in_turn = std::find_if(loops_.rbegin(), loops_.rend(), [](const Loop& loop) { return loop.open.turn; });
    if (const std::uint32_t number = reads_++; number < wanted_reads_) {
        result_->reads[number % SurveyResult::most_reads] = {source, type, key,
                                                             in_turn != loops_.rend() ? in_turn->open.turn : 0};
    }
    if (writes && cache_ && type == cache_) {
        result_->has_write = true;
        result_->is_store = false;
        result_->point = {clock_};
    }
}

Survey::Loop* Survey::find(const LoopFrame& frame) {
    const auto found = std::ranges::find(loops_, &frame, &Loop::frame);
    return found != loops_.end() ? &*found : nullptr;
}

void Survey::end() {
    unwatch_stores();
    state_.read_spy = nullptr;
    if (result_ == nullptr) {
        return;
    }
    look_for_write();
    result_->read_count = std::min(reads_, wanted_reads_);
    if (cache_) {
        result_->point.reads = reads_;
    } else if (!subject_.is_sent()) {
        result_->ranges = subject_.ranges();
        result_->baseline = subject_.baseline();
    } else if (const std::size_t index = sent_.values.size() - 1 - subject_.request().sent_after;
               index < sent().size() && sent()[index].value.type().name() == subject_.request().type) {
        result_->has_write = true;
        result_->is_store = false;
        result_->point = (declared_.values.empty() ? sent_ : declared_).points[index];
        result_->baseline = subject_.baseline(sent(), index);
    }
}

void Survey::looks_up(const Pool& pool, Entity entity, bool writes) {
    hear([&] {
        const WorldTables* const previous = state_.progress.previous.get();
        if (&pool == &state_.tables.pool(pool.id())) {
            note(ReadSource::Row, pool.id(), entity.bits(), writes);
        } else if (previous != nullptr && &pool == &previous->pool(pool.id())) {
            note(ReadSource::PreviousRow, pool.id(), entity.bits());
        }
    });
}

void Survey::surveys(const Pool& pool) {
    hear([&] { note(ReadSource::WholePool, pool.id(), 0); });
}

void Survey::takes_events(TypeId type, std::size_t first, std::size_t count) {
    hear([&] {
        for (std::size_t index = first; index < first + count; ++index) {
            note(ReadSource::Event, type, static_cast<std::uint32_t>(index));
        }
    });
}

void Survey::loop_begins(const LoopFrame& loop) {
    hear([&] {
        loops_.push_back({&loop, {.reads_before = reads_}});
        // A behaviour's optional components are looked up by the scheduler, and not by its loop.
        const SystemName* const name = loops_.size() == 1 ? state_.turn.system : nullptr;
        const Scheduler* const group = name != nullptr ? find_group(state_, name->group) : nullptr;
        if (const SystemSlot* system = group != nullptr ? group->find(name->name) : nullptr) {
            for (const auto& [use, type] : system->needs()) {
                if (use == Use::ReadRow || use == Use::WriteRow) {
                    loops_.back().handed.emplace_back(type, use == Use::WriteRow);
                }
            }
        }
    });
}

void Survey::loop_hands_out(const LoopFrame& loop, const Pool& pool, bool writes) {
    hear([&] {
        if (Loop* const found = find(loop)) {
            found->handed.emplace_back(pool.id(), writes);
        }
    });
}

void Survey::loop_turns(const LoopFrame& loop, std::uint32_t id) {
    hear([&] {
        Loop* const found = find(loop);
        if (found == nullptr) {
            return;
        }
        const Entity entity = state_.tables.entities.at(id);
        found->open = {found->open.reads_before, reads_, clock_, entity};
        for (const auto& [type, writes] : found->handed) {
            note(ReadSource::Row, type, entity.bits(), writes);
        }
        if (found->handed.empty()) {
            note(ReadSource::Life, {}, entity.bits());
        }
    });
}

void Survey::loop_ends(const LoopFrame& loop) noexcept {
    hear([&] { std::erase_if(loops_, [&](const Loop& open) { return open.frame == &loop; }); });
}

void Survey::sends(ValueView sent) {
    hear([&] {
        const Role wanted = subject_.request().kind == CauseKind::Event ? Role::Event : Role::Command;
        if (subject_.is_sent() && sent.type().role() == wanted && state_.writer == writer_) {
            Sends& sends = state_.restricted ? declared_ : sent_;
            const SurveyPoint& point = sends.points.emplace_back(here());
            sends.values.push_back(
                {Value{sent}, point.loop_count > 0 ? point.loops[point.loop_count - 1].entity : Entity{}});
        }
    });
}

void Survey::defers(const void* buffer, std::size_t index) {
    hear([&] { deferred_[{buffer, index}] = here(); });
}

void Survey::plays(const void* buffer, std::size_t index) noexcept {
    hear([&] {
        const auto found = deferred_.find({buffer, index});
        playing_ = found != deferred_.end() ? &found->second : nullptr;
    });
}

} // namespace oecs::detail
