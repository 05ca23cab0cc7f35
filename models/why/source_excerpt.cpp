#include "source_excerpt.hpp"

#include <QFile>
#include <QFileInfo>

SourceExcerpt::SourceExcerpt(QObject* parent) : QObject(parent) {
    connect(this, &SourceExcerpt::wanted, this, &SourceExcerpt::read);
}

void SourceExcerpt::read() {
    constexpr qint64 largestFile = 16 << 20;
    constexpr int longestLine = 300;
    lines_.clear();
    QFile source(file_);
    if (line_ > 0 && QFileInfo(file_).isFile() && source.size() <= largestFile && source.open(QIODevice::ReadOnly)) {
        for (int number = 1; number <= line_ + around_ && !source.atEnd(); ++number) {
            if (const QByteArray text = source.readLine(); number >= firstLine()) {
                lines_ << QString::fromUtf8(text).replace('\t', "    ").remove('\r').remove('\n').left(longestLine);
            }
        }
    }
    if (firstLine() + lines_.size() <= line_) {
        lines_.clear();
    }
    qsizetype shared = longestLine;
    for (const QString& text : lines_) {
        const auto first = std::ranges::find_if_not(text, [](QChar c) { return c.isSpace(); });
        shared = first == text.end() ? shared : std::min<qsizetype>(shared, first - text.begin());
    }
    std::ranges::for_each(lines_, [shared](QString& text) { text.remove(0, shared); });
    Q_EMIT changed();
}
