#include "clipboard.hpp"

#include "row_model.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QRegularExpression>

namespace {

QString pastedCell(const QVariant& value) {
    static const QRegularExpression formula(R"(^\s*[-=+@＝＋－＠](?!inf$|[\d.,]*(e[-+]?\d+)?$))");
    static const QRegularExpression special("^\"|[\t\r\n]");
    QString text = value.canConvert<QString>() ? value.toString() : value.toStringList().join(", ");
    if (text.contains(formula)) {
        text.prepend('\'');
    }
    return text.contains(special) ? '"' + text.replace('"', "\"\"") + '"' : text;
}

} // namespace

void Clipboard::setText(const QString& text) const {
    QGuiApplication::clipboard()->setText(text);
}

void Clipboard::setRows(const QVariantList& rows) const {
    QStringList lines;
    for (const QVariant& row : rows) {
        QStringList cells;
        std::ranges::transform(row.toList(), std::back_inserter(cells), pastedCell);
        lines << cells.join('\t');
    }
    setText(lines.join('\n'));
}

void Clipboard::setRowsOf(QObject* model, int first, int last, const QStringList& roles,
                          const QStringList& titles) const {
    constexpr int mostRows = 10'000;
    const auto& source = dynamic_cast<const RowModel&>(*model);
    first = std::max(first, 0);
    const int count = std::min(last + 1, source.count()) - first;
    QVariantList rows = titles.isEmpty() ? QVariantList() : QVariantList{QVariant(titles)};
    for (int row = first; row < first + std::min(count, mostRows); ++row) {
        QVariantList cells;
        for (const QString& role : roles) {
            cells << source.get(row, role);
        }
        rows << QVariant(cells);
    }
    setRows(rows);
    if (count > mostRows) {
        notices_.showBriefly(Notices::Warning, tr("Only the first %1 of %2 rows were copied").arg(mostRows).arg(count));
    }
}
