#include <oecs/io/pack_reader.hpp>

#include <oecs/types/error.hpp>

#include <msgpack/null_visitor.hpp>
#include <msgpack/unpack.hpp>

#include <algorithm>
#include <bit>
#include <string>
#include <tuple>

namespace oecs::detail {
namespace {

/// Appends a node for each value. msgpack-cxx's own tree allocates whatever a header declares; a visitor need not.
class NodeBuilder : public msgpack::null_visitor {
public:
    explicit NodeBuilder(std::vector<PackNode>& nodes) : nodes_(nodes) {}

    bool visit_nil() { return scalar(PackKind::Nil, 0); }
    bool visit_boolean(bool value) { return scalar(PackKind::Bool, value ? 1 : 0); }
    bool visit_positive_integer(std::uint64_t value) { return scalar(PackKind::Unsigned, value); }
    bool visit_negative_integer(std::int64_t value) {
        return scalar(value < 0 ? PackKind::Negative : PackKind::Unsigned, static_cast<std::uint64_t>(value));
    }
    bool visit_float32(float value) { return scalar(PackKind::Float32, std::bit_cast<std::uint32_t>(value)); }
    bool visit_float64(double value) { return scalar(PackKind::Float64, std::bit_cast<std::uint64_t>(value)); }
    bool visit_str(const char* data, std::uint32_t size) {
        return bytes(PackKind::Text, data, size) && (is_utf8({data, size}) || refuse("text is not UTF-8"));
    }
    bool visit_bin(const char* data, std::uint32_t size) { return bytes(PackKind::Binary, data, size); }
    bool visit_ext(const char* data, std::uint32_t size) {
        // The size counts the type's byte, and has wrapped if the largest one was declared.
        return size == 0 ? refuse("an extension is too long") : bytes(PackKind::Ext, data + 1, size - 1);
    }
    bool start_array(std::uint32_t size) { return open(PackKind::Array, size); }
    bool end_array() { return close(); }
    bool start_map(std::uint32_t size) { return open(PackKind::Map, size); }
    bool end_map() {
        const std::size_t map = open_.back();
        return close() && has_distinct_keys(PackValue{&nodes_[map]});
    }
    void parse_error(std::size_t /*parsed*/, std::size_t /*place*/) { refuse("this is not MessagePack"); }

    [[nodiscard]] const std::string& fault() const { return fault_; }

private:
    using Key = std::tuple<PackKind, std::uint64_t, std::string_view>;

    bool scalar(PackKind kind, std::uint64_t bits) {
        nodes_.push_back({{.bits = bits}, 0, kind});
        return true;
    }

    bool bytes(PackKind kind, const char* data, std::uint32_t size) {
        nodes_.push_back({{.data = data}, size, kind});
        return size <= max_pack_bytes || kind == PackKind::Ext || refuse("a value is over the limit of 64 MiB");
    }

    bool open(PackKind kind, std::uint32_t size) {
        open_.push_back(nodes_.size());
        nodes_.push_back({{.descendants = 0}, size, kind});
        return open_.size() <= max_pack_depth || refuse("values are nested past the limit of 64 levels");
    }

    bool close() {
        nodes_[open_.back()].descendants = nodes_.size() - open_.back() - 1;
        open_.pop_back();
        return true;
    }

    bool has_distinct_keys(PackValue map) {
        keys_.clear();
        for (const PackEntry entry : map.entries()) {
            const PackKind kind = entry.key.kind();
            if (kind == PackKind::Text || kind == PackKind::Binary) {
                keys_.emplace_back(kind, 0, entry.key.as_bytes());
            } else if (kind < PackKind::Text) {
                keys_.emplace_back(kind, (entry.key.after() - 1)->bits, std::string_view{});
            }
        }
        std::sort(keys_.begin(), keys_.end());
        return std::adjacent_find(keys_.begin(), keys_.end()) == keys_.end() || refuse("a map repeats a key");
    }

    bool refuse(const char* fault) {
        fault_ = fault;
        return false;
    }

    std::vector<PackNode>& nodes_;
    std::vector<std::size_t> open_;
    std::vector<Key> keys_;
    std::string fault_ = "the data ends early";
};

} // namespace

PackDocument::PackDocument(std::string_view bytes, Rest rest) {
    NodeBuilder builder{nodes_};
    // It does not recurse, visits a text or binary only once its bytes are all there, and succeeds with bytes to spare.
    if (bytes.empty() || !msgpack::parse(bytes.data(), bytes.size(), size_, builder)) {
        throw Error("near byte " + std::to_string(size_) + ": " + builder.fault());
    }
    if (rest == Rest::Refused && size_ != bytes.size()) {
        throw Error("at byte " + std::to_string(size_) + ": more data follows the end");
    }
}

} // namespace oecs::detail
