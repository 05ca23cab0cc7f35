#include "manual.hpp"

#include <QDir>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextTable>

namespace {

constexpr QLatin1StringView manualFolder(":/oecs/docs/");

QString manualPage(const QString& name) {
    QFile file(manualFolder + name);
    return name.endsWith(".md") && file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

/// The anchor that a link uses for this heading.
QString anchorOf(const QString& heading) {
    static const QRegularExpression dropped("[^\\w -]");
    return heading.toLower().remove(dropped).replace(' ', '-');
}

void restyle(const QTextBlock& block, const QColor& linkColour, const QString& codeFamily) {
    QTextCursor cursor(block);
    for (const auto& [start, length, given] : block.textFormats()) {
        QTextCharFormat format = given;
        if (format.isAnchor()) {
            format.setForeground(linkColour);
        }
        if (format.fontFixedPitch() || block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage)) {
            format.setFontFamilies({codeFamily});
            format.clearProperty(QTextFormat::FontPointSize);
        }
        cursor.setPosition(block.position() + start);
        cursor.setPosition(block.position() + start + length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(format);
    }
    if (block.blockFormat().headingLevel() > 0) {
        QTextBlockFormat spaced;
        spaced.setTopMargin(18);
        spaced.setBottomMargin(6);
        cursor.mergeBlockFormat(spaced);
    }
}

} // namespace

QVariantList Manual::pages() const {
    QMap<QString, QVariant> byTitle;
    for (const QString& file : QDir(manualFolder).entryList()) {
        const QString title = manualPage(file).section('\n', 0, 0).mid(2).remove('`');
        byTitle.insert(title.toLower(), QVariantMap{{"file", file}, {"title", title}});
    }
    return byTitle.values();
}

int Manual::show(QQuickTextDocument* target, const QString& link, const QColor& linkColour,
                 const QString& codeFamily) const {
    static const QRegularExpression picture(R"(!\[[^\]]*\]\([^)]*\))");
    const QString markdown = manualPage(link.section('#', 0, 0)).remove(picture);
    if (markdown.isEmpty()) {
        return -1;
    }
    QTextDocument& document = *target->textDocument();
    document.setMarkdown(markdown, {QTextDocument::MarkdownDialectGitHub | QTextDocument::MarkdownNoHTML});
    QTextCursor whole(&document);
    whole.beginEditBlock();
    int position = 0;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        restyle(block, linkColour, codeFamily);
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == link.section('#', 1)) {
            position = block.position();
        }
    }
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setCellPadding(4);
            format.setBorder(0);
            table->setFormat(format);
        }
    }
    whole.endEditBlock();
    return position;
}
