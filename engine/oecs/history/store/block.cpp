#include <oecs/history/store/block.hpp>

#include <oecs/history/store/compression.hpp>
#include <oecs/io/checksum.hpp>

namespace oecs::detail {

namespace {

std::uint64_t next_block_id() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

BlockHead::Piece append_piece(std::string& out, std::string_view bytes, bool compresses) {
    const std::size_t start = out.size();
    compresses && !bytes.empty() ? append_compressed(out, bytes) : (void)(out += bytes);
    return {out.size() - start, bytes.size(), checksum(std::string_view{out}.substr(start))};
}

} // namespace

Block::Block(const BlockHead& head, Place place)
    : head_(head), id_(next_block_id()), is_light_((head.flags & BlockHead::Light) != 0), place_(std::move(place)),
      outlines_(head.outlines), details_(head.details) {}

Block::Block(BlockHead head, const Outlines& outlines, const Details* details, bool compresses) : Block(head, {}) {
    std::string encoded;
    outlines.encode(encoded);
    std::string bytes;
    outlines_ = append_piece(bytes, encoded, compresses);
    details_ = append_piece(bytes, details != nullptr ? std::string_view{details->bytes} : "", compresses);
    is_light_ = details == nullptr;
    bytes.shrink_to_fit();
    place_.memory = std::make_shared<const std::string>(std::move(bytes));
}

Block::Place Block::place() const {
    const std::scoped_lock lock{mutex_};
    return place_;
}

std::size_t Block::memory_bytes() const {
    const std::scoped_lock lock{mutex_};
    return place_.memory ? sizeof *this + place_.memory->size() : 0;
}

std::string Block::read(bool of_details) const {
    std::unique_lock lock{mutex_};
    const Place place = place_;
    const BlockHead::Piece piece = of_details ? details_ : outlines_;
    const std::uint64_t offset = of_details ? outlines_.stored_size : 0;
    lock.unlock();
    if (place.memory) {
        return decompressed(place.memory->substr(offset, piece.stored_size), piece.size);
    }
    std::string bytes = place.file ? place.file->read(place.offset + offset, piece.stored_size) : std::string{};
    if (!place.file || bytes.size() != piece.stored_size || checksum(bytes) != piece.checksum) {
        throw Error{"it is damaged at byte " + std::to_string(place.offset + offset) +
                    (place.file ? ", or has been changed since it was opened" : "")};
    }
    return decompressed(std::move(bytes), piece.size);
}

Outlines Block::read_outlines() const {
    Outlines outlines = Outlines::decode(read(false), head_.is_keyframe() ? 1 : head_.count);
    if (head_.is_keyframe() && outlines[0].kind() != StepKind::Load) {
        throw Error{"a keyframe is no load"};
    }
    return outlines;
}

Details Block::read_details(const Outlines& outlines) const {
    return outlines.find_details(read(true));
}

BlockHead Block::stored_head() const {
    const std::scoped_lock lock{mutex_};
    BlockHead head = head_;
    head.flags = (head.flags & BlockHead::Keyframe) | (is_light_ ? std::uint64_t{BlockHead::Light} : 0);
    head.outlines = is_light_ && head.is_keyframe() ? BlockHead::Piece{} : outlines_;
    head.details = is_light_ ? BlockHead::Piece{} : details_;
    return head;
}

std::string Block::stored(BlockHead& head) const {
    head = stored_head();
    const Place place = this->place();
    std::string bytes;
    if (place.memory && head.is_keyframe() && head.outlines.stored_size == head.outlines.size) {
        head.outlines = append_piece(bytes, std::string_view{*place.memory}.substr(0, head.outlines.size), true);
        return bytes;
    }
    bytes = place.memory ? *place.memory : place.file ? place.file->read(place.offset, head.stored_size()) : "";
    bytes.resize(head.stored_size());
    return bytes;
}

void Block::move_to(Place place, const BlockHead& head) {
    const std::scoped_lock lock{mutex_};
    place_ = std::move(place);
    outlines_ = head.outlines;
    details_ = head.details;
}

void Block::make_light() {
    const std::scoped_lock lock{mutex_};
    if (place_.memory) {
        place_.memory = std::make_shared<const std::string>(place_.memory->substr(0, outlines_.stored_size));
    }
    is_light_ = true;
}

std::shared_ptr<const void> BlockCache::find_any(std::uint64_t key) {
    const std::scoped_lock lock{mutex_};
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) {
        return nullptr;
    }
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->read;
}

void BlockCache::put(const Block& block, Part part, std::shared_ptr<const void> read, std::size_t bytes) {
    const std::uint64_t key = key_of(block, part);
    std::list<Entry> added{{key, std::move(read), bytes}};
    const std::scoped_lock lock{mutex_};
    const auto [known, is_new] = by_key_.try_emplace(key, added.begin());
    if (!is_new) {
        bytes_ -= known->second->bytes;
        entries_.erase(std::exchange(known->second, added.begin()));
    }
    entries_.splice(entries_.begin(), added);
    bytes_ += bytes;
    make_room();
}

void BlockCache::set_limit(std::size_t limit) {
    const std::scoped_lock lock{mutex_};
    limit_ = limit;
    make_room();
}

std::size_t BlockCache::bytes() {
    const std::scoped_lock lock{mutex_};
    return bytes_;
}

void BlockCache::make_room() {
    for (; bytes_ > limit_; entries_.pop_back()) {
        bytes_ -= entries_.back().bytes;
        by_key_.erase(entries_.back().key);
    }
}

} // namespace oecs::detail
