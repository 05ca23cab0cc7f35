#pragma once

#include <oecs/history/rows/bytes.hpp>
#include <oecs/history/rows/patch.hpp>
#include <oecs/schema/value.hpp>

#include <map>

namespace oecs::detail {

/// The steps that pack, compare and unpack the values of one type, worked out once from its description. Neighbouring
/// numbers are one run of bytes, and a vector of plain elements is one run too, so most of the work is `memcmp` and
/// `memcpy`. docs/formats.md has the packed form.
class RowPlan {
public:
    struct Shape;

    /// A number or a text whose bytes need a second look.
    struct Leaf {
        std::size_t offset;
        Kind kind;
    };

    /// One step, which handles the part of a value at `offset`.
    struct Part {
        enum class Form : std::uint8_t { Bytes, Text, Array, Elements, Map, Variant, Proxied };

        Form form = Form::Bytes;
        std::size_t offset = 0;
        /// How many bytes it copies or, for an array, how many elements it has.
        std::size_t size = 0;
        const Type* type = nullptr;
        Proxy proxy{};
        /// The elements; or a map's keys and values; or a variant's alternatives; or what a proxy is saved as.
        std::vector<const Shape*> inner{};
        /// How many structs lie around it within its shape.
        std::size_t depth = 0;
        /// The name of the outermost field that it is in, for messages.
        std::string_view field{};
        /// The bools, floats and ends of fixed texts among its bytes.
        std::vector<Leaf> leaves{};
    };

    /// The steps for one type as it lies in memory.
    struct Shape {
        std::vector<Part> parts{};
        /// The distance between neighbours in an array.
        std::size_t stride = 0;
        /// The size of a packed value, if all have the same. Otherwise it is the least.
        std::size_t packed_size = 0;
        /// How deep its structs and containers nest, without what the containers hold.
        std::size_t depth = 0;
        std::size_t footprint = 0;
        bool is_fixed = true;
        /// Whether all its parts are runs of bytes.
        bool is_flat = true;
        bool has_floats = false;

        /// Whether a value's own bytes are its packed form.
        [[nodiscard]] bool is_verbatim() const { return is_flat && parts.size() == 1 && packed_size == stride; }
    };

    /// The type must outlast the plan.
    explicit RowPlan(const Type& type);
    RowPlan(const RowPlan&) = delete;
    RowPlan& operator=(const RowPlan&) = delete;

    [[nodiscard]] const Shape& root() const { return root_; }

    /// These two throw, naming the field, for a value that no file can hold.
    void pack(const void* value, std::string& out) const;
    /// Tells `patch` what stands in the place of each part of the packed value that it goes through.
    void compare(const void* value, PatchMaker& patch) const;
    /// Does as `RowCodec::unpack` says. Throws if the bytes are no packed value of this type.
    void unpack(ByteReader& in, void* value, bool reuses) const;
    [[nodiscard]] std::size_t count_nans(std::string_view packed) const;

private:
    const Shape& shape_of(const Type& type, const Proxy& proxy);
    /// The shape of what a container holds. It may be filled in only later.
    const Shape& held_shape(const Type& type, const Proxy& proxy);
    void fill(Shape& shape, const Type& type, const Proxy& proxy);
    void add_parts(Shape& shape, const Type& type, const Proxy& proxy, Part at);

    std::map<std::pair<const Type*, std::uintptr_t>, Shape> shapes_;
    /// A chain of types through containers can be longer than the stack is deep, so its far end waits here.
    std::vector<std::tuple<Shape*, const Type*, Proxy>> unfilled_;
    std::size_t containers_around_ = 0;
    const Shape& root_;
};

/// Passes over one packed value, or one part of it.
void skip_packed(const RowPlan::Shape& shape, ByteReader& in, std::size_t depth = 0);
void skip_packed(const RowPlan::Part& part, ByteReader& in, std::size_t depth = 0);

/// Throws unless a value of this shape can lie that deep within another.
void check_nesting(const RowPlan::Shape& shape, std::size_t depth);

} // namespace oecs::detail
