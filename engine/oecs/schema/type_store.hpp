#pragma once

#include <oecs/schema/type.hpp>

#include <deque>
#include <map>

namespace oecs::detail {

void take_options(TypeData& type, const TypeOptions& options);

/// Whether `agree` holds for the two types and for each pair of their parts. It must compare their numbers of fields.
bool all_parts_agree(const Type& a, const Type& b, bool (*agree)(const Type&, const Type&));

/// Owns types that are made together, and so may refer to each other, even in circles.
class TypeStore : public std::enable_shared_from_this<TypeStore> {
public:
    /// The largest value of a run-time type, not counting what its containers hold.
    static constexpr std::size_t max_value_bytes = std::size_t{64} << 20U;

    /// Adds a type to be filled in through `data` until `finish`. The store must be held by a shared_ptr.
    Type& add(TypeData data = {});
    static TypeData& data(Type& type) { return type.data_; }

    /// Checks the types, names the unnamed ones, lays out the run-time ones and takes a share of the types from
    /// other stores that they use. Throws, naming the type, if one is malformed or past a limit.
    void finish();
    /// From now on, `share()` on one of the store's types keeps `owner` alive, which in turn holds the store. If
    /// `owner` is null, a share holds nothing.
    void belong_to(const std::shared_ptr<const void>& owner);

private:
    enum class Progress : std::uint8_t { New, Started, Done };

    void lay_out(Type& type, std::size_t depth);
    void name(Type& type, std::size_t depth);
    Type* own(const Type* type);
    /// Sets a fact on the types for which it holds, and on all that contain one of those.
    void spread(bool TypeData::*fact, bool (*holds_for)(const TypeData&));

    std::deque<Type> types_;
    std::map<const Type*, std::pair<Type*, Progress>> progress_;
    std::vector<TypeRef> used_;
};

} // namespace oecs::detail
