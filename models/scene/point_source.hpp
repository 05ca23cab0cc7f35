#pragma once

// A Scatter and the Scene read their points through these classes, straight from the world's storage and 64 ids at a
// time. Neither may be kept while the world changes.

#include <oecs/core/world.hpp>
#include <oecs/schema/field_path.hpp>

#include <QPointF>
#include <QString>

#include <array>
#include <optional>

struct TypePath;

/// One numeric field of a component.
class NumberColumn {
public:
    /// A number for each id of one word of 64.
    using Block = std::array<double, 64>;

    /// Throws unless the text names a number, an enum or a bool, such as "Body.centre.x".
    NumberColumn(const oecs::World& world, const QString& field);

    const oecs::FieldPath& path() const { return path_; }
    /// The ids that have the component.
    const oecs::IdSet& ids() const { return pool_->ids(); }

    /// The field of an id that has the component. There is no value if this row lacks the field.
    oecs::ValueView valueAt(std::uint32_t id) const;
    /// The same as a number, which is NaN if there is no value.
    double numberAt(std::uint32_t id) const;
    /// Reads the numbers of some ids of one word, all of which have the component.
    void read(std::uint32_t word, std::uint64_t bits, Block& to) const;

private:
    NumberColumn(const oecs::World& world, const TypePath& field);
    template <class Number> void readAs(std::uint32_t word, std::uint64_t bits, Block& to) const;

    const oecs::detail::Pool* pool_;
    oecs::FieldPath path_;
};

/// The entities that have two numeric fields, other than prefabs and the singleton entity.
class PointSource {
public:
    PointSource(const oecs::World& world, const QString& xField, const QString& yField);

    const oecs::World& world() const { return world_; }
    const NumberColumn& across() const { return x_; }
    const NumberColumn& down() const { return y_; }

    /// Returns the first word of ids from this one on that may hold a point, or IdSet::none.
    std::uint32_t nextWord(std::uint32_t word) const { return x_.ids().next_word(word); }
    /// The ids of one word that are points.
    std::uint64_t pointsIn(std::uint32_t word) const;
    /// Returns where an entity is, or nothing if it is no point or its place is not finite.
    std::optional<QPointF> placeOf(oecs::Entity entity) const;

    /// Calls `visit(id, x, y)` for some of the points of one word.
    template <class Visit> void visitWord(std::uint32_t word, std::uint64_t points, Visit&& visit) const {
        NumberColumn::Block xs;
        NumberColumn::Block ys;
        x_.read(word, points, xs);
        y_.read(word, points, ys);
        oecs::IdSet::for_each_bit(word, points, [&](std::uint32_t id) { visit(id, xs[id % 64], ys[id % 64]); });
    }
    /// Calls `visit(id, x, y)` for every point.
    template <class Visit> void visitAll(Visit&& visit) const {
        for (std::uint32_t word = nextWord(0); word != oecs::IdSet::none; word = nextWord(word + 1)) {
            visitWord(word, pointsIn(word), visit);
        }
    }

private:
    const oecs::World& world_;
    NumberColumn x_;
    NumberColumn y_;
    const oecs::IdSet& prefabs_;
};

/// The rows of one component.
const oecs::detail::Pool& rowsOf(const oecs::World& world, oecs::TypeId type);
