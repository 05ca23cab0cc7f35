#pragma once

#include <models/shell/row_model.hpp>

#include <deque>

namespace oecs {
namespace detail {
class LiveMatches;
}
class TextQuery;
} // namespace oecs

/// The base of a list of the entities that match a query, in ascending id. It is kept by read-only observations,
/// netted until the next frame, and a search of a large world is spread over several frames. A query about values
/// is searched again whenever the world has moved, since a write need not be marked.
class QueryModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A base class")

public:
    ~QueryModel() override;

protected:
    /// The first `leadingRows` rows are the derived model's own.
    QueryModel(QList<QByteArray> roles, int leadingRows, QObject* parent);

    /// Starts to follow `query`, or nothing if it is null. Returns the number of rows, for bind() to return.
    int follow(const oecs::TextQuery* query);
    void setLeadingRows(int rows) { leadingRows_ = rows; }
    /// The entities that match, or null unless a query is followed.
    const oecs::detail::LiveMatches* matches() const { return matches_.get(); }
    void catchUp() override { advance(true); }
    /// Searches for a slice of time, and returns whether matches came or went. With `announce`, the rows follow.
    bool advance(bool announce);

    /// The entity of that row, or null if the row is no entity's.
    oecs::Entity entityAt(int row) const;
    /// The row of that entity, or -1.
    int rowOf(oecs::Entity entity) const;

private:
    /// A row that has come or gone. `place` counts the matches before it.
    struct Move {
        oecs::Entity entity;
        int place = 0;
        bool added = false;
    };

    int leadingRows_;
    quint64 revisionSeen_ = 0;
    std::unique_ptr<oecs::detail::LiveMatches> matches_;
    /// The moves that `matches_` has made and views have yet to hear of, in ascending id.
    std::deque<Move> untold_;
};
