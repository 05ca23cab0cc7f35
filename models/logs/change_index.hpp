#pragma once

#include <oecs/control/text_query.hpp>
#include <oecs/history/history.hpp>

#include <QDeadlineTimer>

#include <set>

/// Which of a history's writes are wanted. An empty member lets everything through.
struct ChangeFilter {
    enum Kind : std::uint8_t { Any, Added, Removed, Modified, Unmarked, Created, Destroyed };

    Kind kind = Any;
    /// The qualified name of the type that was written.
    std::string type{};
    std::string writer{};
    oecs::Entity entity{};
    /// The query is asked about the world as it stands when a step is read.
    std::optional<oecs::TextQuery> query{};
};

/// The newest 100,000 lines that a history's writes make. A line only says where its values are; it holds none.
class ChangeIndex {
public:
    static constexpr std::size_t capacity = 100'000;
    /// One step's writes of one kind and type to more entities than this make one line, and so does one write to more
    /// fields.
    static constexpr std::size_t mostListed = 12;

    enum class Shape : std::uint8_t { Field, Fields, Entities };
    struct Line {
        oecs::Moment step = 0;
        std::uint32_t group = 0;
        /// The place of the write in its group.
        std::uint32_t write = 0;
        /// For a Field, which of those that changed; otherwise how many there are.
        std::uint32_t number = 0;
        Shape shape = Shape::Field;
    };

    /// Reads from the step `from` on.
    explicit ChangeIndex(ChangeFilter filter = {}, oecs::Moment from = 0) : filter_(std::move(filter)), next_(from) {}

    /// Reads on until the deadline. Returns whether it has reached the end.
    bool read(const oecs::History& history, const QDeadlineTimer& deadline);
    /// Passes over the steps before that moment which have not been read.
    void skipTo(oecs::Moment moment) { next_ = std::max(next_, moment); }

    /// Lines are numbered from 0, and those from begin() up to end() are kept. Steps that are too old to be kept by the
    /// time that they are read count as a line for each write or bulk of writes.
    quint64 begin() const { return begin_; }
    quint64 end() const { return begin_ + lines_.size(); }
    const Line& line(quint64 number) const { return lines_.at(number - begin_); }

    /// Whether the filter keeps only some entities of a group.
    bool picksEntities() const { return filter_.entity || filter_.query; }
    /// The first `most` of a group's writes that such a filter keeps.
    std::vector<std::uint32_t> picked(const oecs::History& history, oecs::Moment step, std::uint32_t group,
                                      std::size_t most, std::size_t* total = nullptr) const;

    /// The writers of all the steps that were read, whatever the filter.
    const std::set<std::string>& writers() const { return writers_; }

private:
    bool wants(const oecs::Step& step) const;
    bool wants(const oecs::WriteGroup& group) const;
    std::size_t leastLines(const oecs::Step& step) const;
    void skipWhatWouldBeDropped(const oecs::History& history);
    void readGroup(const oecs::History& history, std::uint32_t group);
    void readWrite(const oecs::History& history, std::uint32_t group, std::uint32_t index);
    void add(const Line& line);

    ChangeFilter filter_;
    oecs::Moment next_;
    /// The history's end when the way to it was last weighed.
    oecs::Moment weighedTo_ = 0;
    quint64 begin_ = 0;
    std::deque<Line> lines_;
    std::set<std::string> writers_;
};
