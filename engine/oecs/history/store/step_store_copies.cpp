// Makes branches and slices of a StepStore.

#include <oecs/history/store/step_store.hpp>

#include <cstring>

namespace oecs::detail {

std::unique_ptr<StepStore> StepStore::sibling(std::shared_ptr<RecordedTypes> recorded) const {
    auto made = std::make_unique<StepStore>(std::move(recorded));
    made->cache_ = cache_;
    made->max_bytes_ = max_bytes_;
    made->keeps_limit_ = false;
    made->make_game = make_game;
    made->source = source;
    made->source_version = source_version;
    made->game_name = game_name;
    return made;
}

std::unique_ptr<StepStore> StepStore::slice(Moment from, Moment to, std::shared_ptr<RecordedTypes> recorded,
                                            bool with_detail) const {
    std::unique_ptr<StepStore> copy = sibling(std::move(recorded));
    if (keyframe_of(from).head().first != from) {
        copy->first_ = copy->open_first_ = from;
        copy->sum_ = sum_at(from);
        copy->add_keyframe(image(from).keyframe());
    }
    const auto copy_steps = [&](Moment end) {
        while (copy->last() < end) {
            copy->add(*this, copy->last());
        }
    };
    for (auto place = std::ranges::lower_bound(blocks_, from, {}, [](const auto& one) { return one->head().end(); });
         place != blocks_.end() && (*place)->head().first <= to; ++place) {
        const BlockHead& head = (*place)->head();
        if (head.is_keyframe() && (*place)->is_light()) {
            continue;
        }
        if (head.first >= from && head.end() <= to && !(with_detail && (*place)->is_light())) {
            copy->close_block();
            copy->add(*place);
        } else if (head.end() > from) {
            copy_steps(std::min(head.end(), to));
        }
    }
    copy_steps(to);
    // The present of a light run is at hand, and could otherwise be had again only with the game's code.
    if (tip_ && to == last()) {
        copy->tip_ = std::make_unique<Image>(*tip_, copy->types);
    }
    copy->notes = {notes.lower_bound(from), to == last() ? notes.end() : notes.lower_bound(to)};
    std::ranges::copy_if(bookmarks, std::back_inserter(copy->bookmarks),
                         [&](const Bookmark& bookmark) { return bookmark.moment >= from && bookmark.moment <= to; });
    return copy;
}

std::unique_ptr<StepStore> StepStore::up_to_block(const Block& block) const {
    std::unique_ptr<StepStore> copy = sibling(types);
    for (auto each = blocks_.begin(); each->get() != &block; ++each) {
        copy->add(*each);
    }
    copy->bookmarks = bookmarks;
    return copy;
}

Moment StepStore::last_shared(const StepStore& other) const {
    const Moment end = std::min(last(), other.last());
    Moment moment = std::max(first_, other.first_);
    while (cache_ == other.cache_ && moment < end) {
        if (const Block* block = block_of(moment); block != nullptr && block == other.block_of(moment)) {
            moment = block->head().end();
            continue;
        }
        // A branch has copies of the steps of the block in which it forks. Their times tell them from a second run.
        const Found own = find(moment);
        const Found others = other.find(moment);
        if (std::memcmp(&own.outline(), &others.outline(), offsetof(Outline, sum)) != 0 ||
            own.outlines.notes(own.index) != others.outlines.notes(others.index) ||
            detail(moment) != other.detail(moment)) {
            break;
        }
        ++moment;
    }
    return std::min(moment, end);
}

} // namespace oecs::detail
