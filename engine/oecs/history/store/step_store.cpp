// Finds and reads the steps of a StepStore.

#include <oecs/history/store/step_store.hpp>

#include <oecs/history/format/recording_writer.hpp>
#include <oecs/history/replaying/remake.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

Moment first_of(const std::shared_ptr<Block>& block) {
    return block->head().first;
}

Moment end_of(const std::shared_ptr<Block>& block) {
    return block->head().end();
}

} // namespace

StepStore::StepStore(std::shared_ptr<RecordedTypes> recorded) : types(std::move(recorded)) {
    cache_->set_limit(max_bytes_);
}

StepStore::~StepStore() = default;

StepStore::Blocks::const_iterator StepStore::place_of(Moment number) const {
    return std::ranges::upper_bound(blocks_, number, {}, end_of);
}

const Block* StepStore::block_of(Moment number) const {
    return number < open_first_ ? place_of(number)->get() : nullptr;
}

const Block& StepStore::keyframe_of(Moment moment) const {
    auto found = std::ranges::upper_bound(keyframes_, moment, {}, first_of);
    while (found != keyframes_.begin()) {
        if (const Block& keyframe = **--found; !keyframe.is_light()) {
            return keyframe;
        }
    }
    throw Unreadable{"the history no longer has the world that its steps began with"};
}

Moment StepStore::segment_end(Moment moment) const {
    const auto found = std::find_if(std::ranges::upper_bound(keyframes_, moment, {}, first_of), keyframes_.end(),
                                    [](const auto& keyframe) { return !keyframe->is_light(); });
    return found != keyframes_.end() ? first_of(*found) : last();
}

void StepStore::refuse(Moment moment, const std::string& cause) const {
    const auto place = place_of(moment);
    const auto next = std::ranges::upper_bound(keyframes_, moment, {}, first_of);
    const BlockHead& head = place != blocks_.end() ? (*place)->head() : open_head_;
    const BlockHead& latest = open_.size() > 0 || blocks_.empty() ? open_head_ : blocks_.back()->head();
    const std::uint64_t until = (next != keyframes_.end() ? (*next)->head() : latest).most_tick;
    const std::shared_ptr<const RandomFile> file = place != blocks_.end() ? (*place)->place().file : nullptr;
    const std::string name = file ? path_text(file->path()) : source;
    throw Unreadable{(name.empty() ? "" : name + ": ") + "ticks " + std::to_string(std::min(head.least_tick, until)) +
                     " to " + std::to_string(until) + " cannot be read: " + cause};
}

void StepStore::note_damage(const Unreadable& cause) const {
    constexpr std::size_t most = 100;
    if (damage.size() < most && std::ranges::find(damage, cause.what()) == damage.end()) {
        damage.emplace_back(cause.what());
    }
}

std::shared_ptr<const Outlines> StepStore::outlines_of(const Block& block) const {
    auto outlines = cache_->find<Outlines>(block, BlockCache::Part::Outlines);
    if (!outlines) {
        outlines = reading(block.head().first, [&] { return std::make_shared<const Outlines>(block.read_outlines()); });
        cache_->put(block, BlockCache::Part::Outlines, outlines, outlines->bytes());
    }
    return outlines;
}

StepStore::Recent& StepStore::recent(Moment number) const {
    const auto has_it = [&](const Recent& one) {
        return one.block && number >= first_of(one.block) && number < end_of(one.block);
    };
    if (!has_it(recent_[0])) {
        if (!has_it(recent_[1])) {
            const std::shared_ptr<Block>& block = *place_of(number);
            recent_[1] = {block, outlines_of(*block), nullptr};
        }
        std::swap(recent_[0], recent_[1]);
    }
    return recent_[0];
}

StepStore::Found StepStore::find(Moment number) const {
    if (number >= open_first_) {
        return {open_, number - open_first_};
    }
    const Recent& found = recent(number);
    return {*found.outlines, number - first_of(found.block)};
}

Outline StepStore::leading_to(Moment moment) const {
    if (moment > first_) {
        return find(moment - 1).outline();
    }
    if (!first_outline_) {
        first_outline_ = (*outlines_of(keyframe_of(first_)))[0];
    }
    return *first_outline_;
}

void StepStore::remake(Moment number) const {
    const Block& keyframe = keyframe_of(number);
    remake_segment(*this, keyframe.head().first, std::min(segment_end(number), open_first_));
    cache_->put(keyframe, BlockCache::Part::Remade, remade, remade->bytes());
}

std::optional<Moment> StepStore::step_to_remake(Moment number) const {
    const Block& keyframe = keyframe_of(number);
    const Moment end = std::min(segment_end(number), open_first_);
    const auto cached = cache_->find<RemadeSegment>(keyframe, BlockCache::Part::Remade);
    for (Moment at = keyframe.head().first; at < end; at = block_of(at)->head().end()) {
        const Block& block = *block_of(at);
        const auto is_in = [&](const std::shared_ptr<const RemadeSegment>& made) {
            return made && made->maker == make_game.get() && made->details.contains(block.id());
        };
        if (block.is_light() && block.id() != closed_block_ && !is_in(remade) && !is_in(cached) &&
            !cache_->find<Details>(block, BlockCache::Part::Details)) {
            return at;
        }
    }
    return std::nullopt;
}

const Details& StepStore::remade_details(const Block& block, Moment number) const {
    const auto has_it = [&] { return remade && (remade->details.contains(block.id()) || remade->is_under_way); };
    if (!has_it()) {
        const Block& keyframe = keyframe_of(number);
        remade = cache_->find<RemadeSegment>(keyframe, BlockCache::Part::Remade);
        if (!has_it() || remade->maker != make_game.get()) {
            remake(number);
        }
    }
    if (number >= remade->checked_until) {
        throw Unreadable{(source.empty() ? "" : source + ": ") + remade->failure};
    }
    return remade->details.at(block.id());
}

std::string_view StepStore::detail(Moment number) const {
    const Found found = find(number);
    if (found.outline().keeps_detail()) {
        return found.outlines.kept_detail(found.index);
    }
    if (number >= open_first_) {
        return open_details_.of(found.index);
    }
    Recent& at_hand = recent_[0];
    const std::shared_ptr<Block> block = at_hand.block;
    if (!at_hand.details) {
        at_hand.details =
            block->id() == closed_block_ ? closed_details_ : cache_->find<Details>(*block, BlockCache::Part::Details);
    }
    if (!at_hand.details && block->is_light()) {
        const bool is_empty = found.outline().detail_size + found.outline().drawn_size == 0;
        return is_empty ? std::string_view{} : remade_details(*block, number).of(found.index);
    }
    if (!at_hand.details) {
        at_hand.details =
            reading(number, [&] { return std::make_shared<const Details>(block->read_details(found.outlines)); });
        cache_->put(*block, BlockCache::Part::Details, at_hand.details,
                    at_hand.details->bytes.size() + at_hand.details->starts.size() * sizeof(std::size_t));
    }
    return at_hand.details->of(found.index);
}

void StepStore::name_game(Step& step) const {
    if (game_name && step.extras && step.extras->reset && step.extras->reset->game.empty()) {
        StepExtras extras = *step.extras;
        extras.reset =
            std::make_shared<const Setting>(Setting{game_name->first, game_name->second, extras.reset->bases});
        step.extras = std::make_shared<const StepExtras>(std::move(extras));
    }
}

void StepStore::read(Step& step, Moment number, StepDepth depth) const {
    const std::string_view bytes = depth == StepDepth::Whole ? detail(number) : std::string_view{};
    const Found found = find(number);
    reading(number, [&] { read_step(step, found.outlines, found.index, number - first_, depth, bytes, *types); });
    // The cause was counted from the first moment that is kept, so that an earlier one is left out.
    if (step.cause) {
        *step.cause += first_;
    }
    name_game(step);
}

Step StepStore::read_keyframe(const Block& keyframe, StepDepth depth) const {
    const std::shared_ptr<const Outlines> outlines = outlines_of(keyframe);
    Step step;
    reading(keyframe.head().first, [&] { read_step(step, *outlines, 0, 0, depth, outlines->kept_detail(0), *types); });
    name_game(step);
    return step;
}

std::uint64_t StepStore::sum_at(Moment moment) const {
    if (moment == last()) {
        return sum_;
    }
    const Block* block = block_of(moment);
    const Moment start = block != nullptr ? block->head().first : open_first_;
    Moment from = moment;
    while (from > start && !find(from - 1).outline().ends_sum()) {
        --from;
    }
    std::uint64_t sum = from > start ? 0 : (block != nullptr ? block->head() : open_head_).sum_before;
    for (; from < moment; ++from) {
        const Outline outline = find(from).outline();
        sum = outline.keeps_detail() ? sum : add_to_sum(sum, detail(from).substr(0, outline.detail_size));
    }
    return sum;
}

Image StepStore::image(Moment moment) const {
    const Block& keyframe = keyframe_of(moment);
    Image rebuilt{types};
    reading(keyframe.head().first, [&] { rebuilt.apply(read_keyframe(keyframe)); });
    move_on(rebuilt, keyframe.head().first, moment);
    return rebuilt;
}

void StepStore::move_on(Image& image, Moment from, Moment to) const {
    // A keyframe costs no more than a fifth of its segment.
    if (const Moment start = to > from + 1 ? keyframe_of(to).head().first : from; start > from) {
        const bool is_near = start == segment_end(from) && (start - from) * 5 < start - keyframe_of(from).head().first;
        const Block* before = block_of(start - 1);
        if (!is_near || before == nullptr || before->is_light()) {
            image = this->image(to);
            return;
        }
    }
    for (Step step; from < to; ++from) {
        read(step, from, StepDepth::Whole);
        reading(from, [&] { image.apply(step); });
    }
}

Image& StepStore::tip() const {
    if (!tip_) {
        tip_ = std::make_unique<Image>(keyframes_.empty() ? Image{types} : image(last()));
    }
    return *tip_;
}

} // namespace oecs::detail
