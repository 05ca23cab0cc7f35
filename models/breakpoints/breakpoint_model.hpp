#pragma once

#include <models/shell/job.hpp>
#include <models/shell/row_model.hpp>

namespace oecs {
class HistorySearch;
}

/// The session's breakpoints, which are remembered for each game. Remembered ones that do not fit the world come last.
///
/// Roles: `on`, `kind`, `condition` (without its keyword), `text` (with it), `hits`, `lastHit`, `detail` (the last
/// hit's message and stack) and `unfit`.
class BreakpointModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    /// The kinds of breakpoint, each as {title, hint}. The hint describes the text that `add` takes for that kind.
    Q_PROPERTY(QVariantList kinds READ kinds CONSTANT)
    /// The job that runs searchBack().
    Q_PROPERTY(Job* job READ job CONSTANT)

public:
    explicit BreakpointModel(QObject* parent = nullptr);

    static QVariantList kinds();
    Job* job() const { return job_; }

    /// Adds a breakpoint, whose `kind` is a place in kinds(). Returns why it is refused, or "".
    Q_INVOKABLE QString add(int kind, const QString& text);
    /// Adds one on changes to a part of an entity, such as "Chips.amount". Returns why it is refused, or "".
    Q_INVOKABLE QString addForField(const QString& entity, const QString& path);
    /// Gives the breakpoint whose text is `before` another condition. Returns why that is refused, or "".
    Q_INVOKABLE QString replace(const QString& before, const QString& condition);
    Q_INVOKABLE void setOn(int row, bool on);
    Q_INVOKABLE void remove(int row);
    /// Goes to the last moment before the one shown at which its condition was met, or says that there is none.
    Q_INVOKABLE void searchBack(int row);

private:
    /// A remembered breakpoint that names what the world lacks. It is tried again when the world gains types.
    struct Unfit {
        QString condition;
        bool on = true;
        QString why{};
    };

    int bind() override;
    void followTypes() override { retry(); }
    void noteFrame() override;
    void catchUp() override;
    Row format(int row) const override;

    void retry();
    QVariantList listed() const;
    int liveCount() const;
    Row formatUnfit(size_t place) const;
    QString addCondition(const QString& condition);
    SlicedWork search(std::unique_ptr<oecs::HistorySearch> past, QString condition);

    Job* job_;
    std::vector<Unfit> unfit_;
    /// The list as the game's memory has it, and the breakpoints' revision when that was checked.
    QVariantList stored_;
    std::optional<quint64> checked_;
};
