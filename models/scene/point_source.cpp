#include "point_source.hpp"

#include "field_colours.hpp"
#include <models/shell/conversions.hpp>

#include <oecs/core/builtin.hpp>
#include <oecs/schema/bytes.hpp>

#include <cmath>

const oecs::detail::Pool& rowsOf(const oecs::World& world, oecs::TypeId type) {
    return oecs::detail::core_of(world).tables.pool(type);
}

NumberColumn::NumberColumn(const oecs::World& world, const QString& field)
    : NumberColumn(world, splitPath(world, field)) {}

NumberColumn::NumberColumn(const oecs::World& world, const TypePath& field)
    : pool_(&rowsOf(world, field.type)), path_(pool_->type(), field.within) {
    if (!pool_->type().is_component()) {
        throw oecs::Error(std::string(pool_->type().short_name()) + " is not a component");
    }
    requireNumber(path_);
}

oecs::ValueView NumberColumn::valueAt(std::uint32_t id) const {
    const auto* const row = static_cast<const char*>(pool_->row(id));
    return path_.offset() ? oecs::ValueView(path_.type(), row + *path_.offset()) : path_.find({pool_->type(), row});
}

double NumberColumn::numberAt(std::uint32_t id) const {
    const oecs::ValueView value = valueAt(id);
    return value ? value.as_double() : std::nan("");
}

template <class Number> void NumberColumn::readAs(std::uint32_t word, std::uint64_t bits, Block& to) const {
    const size_t offset = *path_.offset();
    const size_t stride = pool_->type().size();
    const auto* const first = static_cast<const char*>(pool_->straight_row(word * 64));
    if (first && bits == ~std::uint64_t{0}) {
        for (size_t row = 0; row < to.size(); ++row) {
            to[row] = static_cast<double>(oecs::detail::value_at<Number>(first + row * stride + offset));
        }
        return;
    }
    oecs::IdSet::for_each_bit(word, bits, [&](std::uint32_t id) {
        const auto* const row = static_cast<const char*>(pool_->row(id, stride));
        to[id % 64] = static_cast<double>(oecs::detail::value_at<Number>(row + offset));
    });
}

void NumberColumn::read(std::uint32_t word, std::uint64_t bits, Block& to) const {
    // The usual kinds of number are read without a call for each row.
    const oecs::Type& type = path_.type();
    switch (!path_.offset()                   ? oecs::Kind::Struct
            : type.kind() == oecs::Kind::Enum ? type.element().kind()
                                              : type.kind()) {
    case oecs::Kind::Float:
        return readAs<float>(word, bits, to);
    case oecs::Kind::Double:
        return readAs<double>(word, bits, to);
    case oecs::Kind::Int32:
        return readAs<std::int32_t>(word, bits, to);
    case oecs::Kind::UInt32:
        return readAs<std::uint32_t>(word, bits, to);
    case oecs::Kind::UInt8:
        return readAs<std::uint8_t>(word, bits, to);
    default:
        oecs::IdSet::for_each_bit(word, bits, [&](std::uint32_t id) { to[id % 64] = numberAt(id); });
    }
}

PointSource::PointSource(const oecs::World& world, const QString& xField, const QString& yField)
    : world_(world), x_(world, xField), y_(world, yField),
      prefabs_(rowsOf(world, world.type_id<oecs::Prefab>()).ids()) {}

std::uint64_t PointSource::pointsIn(std::uint32_t word) const {
    const std::uint64_t singleton = word == 0 ? oecs::IdSet::bit(oecs::Entity::singleton.id()) : 0;
    return x_.ids().word(word) & y_.ids().word(word) & ~prefabs_.word(word) & ~singleton;
}

std::optional<QPointF> PointSource::placeOf(oecs::Entity entity) const {
    if (!world_.is_alive(entity) || (pointsIn(entity.id() / 64) & oecs::IdSet::bit(entity.id())) == 0) {
        return std::nullopt;
    }
    const QPointF place(x_.numberAt(entity.id()), y_.numberAt(entity.id()));
    return std::isfinite(place.x()) && std::isfinite(place.y()) ? std::optional(place) : std::nullopt;
}
