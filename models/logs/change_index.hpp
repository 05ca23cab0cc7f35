#pragma once

#include <models/timeline/history_reading.hpp>

#include <oecs/control/text_query.hpp>

#include <QDeadlineTimer>

#include <deque>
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

/// The lines that a history's writes make around the moment shown, read outwards from it. A line only says where its
/// values are; it holds none.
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

    /// How many lines are wanted on each side of the moment shown.
    struct Reach {
        std::size_t before = 2000;
        std::size_t after = 2000;
        /// Whether they are wanted however long their values take to read.
        bool atAnyCost = false;
    };
    /// Together these leave room for the moment to move before lines have to go.
    static constexpr Reach farthest{50'000, 30'000, true};

    /// Starts at that moment, and never reads the steps before `floor`.
    ChangeIndex(ChangeFilter filter, oecs::Moment moment, oecs::Moment floor);

    /// Whether it is quicker to read on to that moment than to start there afresh.
    bool isNear(const oecs::History& history, oecs::Moment shown) const;
    /// Reads on until the deadline. Returns whether it has read all that is wanted, or that can be read.
    bool read(const oecs::History& history, oecs::Moment shown, Reach reach, const QDeadlineTimer& deadline);
    /// Where values are large, reading stops at fewer lines than its reach. This lets it go on for as long again.
    void renewEffort() { elementsRead_ = linesRead_ = 0; }
    /// The steps that have been read.
    MomentSpan steps() const { return steps_; }
    /// Why a step beside those could not be read, or "".
    const QString& failure() const { return failure_; }

    /// Lines are numbered in order, from begin() up to end(). Earlier lines take lower numbers as they are read.
    quint64 begin() const { return begin_; }
    quint64 end() const { return begin_ + lines_.size(); }
    /// How many lines are of steps before that moment.
    std::size_t linesBefore(oecs::Moment moment) const;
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
    void dropBefore(oecs::Moment moment);
    std::vector<Line> linesOf(const oecs::History& history, oecs::Moment step);
    void readWrite(const oecs::History& history, Line line, oecs::ChangeKind kind, std::vector<Line>& lines);

    ChangeFilter filter_;
    MomentSpan steps_;
    /// What may be read: all after the floor, short of any step that has failed.
    MomentSpan readable_;
    QString failure_;
    quint64 begin_ = quint64{1} << 62U;
    /// The elements of the lists in the values that have been read, which is what reading costs, and the lines made.
    std::size_t elementsRead_ = 0;
    std::size_t linesRead_ = 0;
    std::deque<Line> lines_;
    std::set<std::string> writers_;
};
