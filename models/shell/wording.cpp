#include "wording.hpp"

#include <QRegularExpression>

QString inWindowWords(QString message) {
    // A pattern comes before any that is a part of it.
    static const std::pair<QRegularExpression, const char*> phrases[] = {
        {QRegularExpression("with --game\\b"), "with File › Choose its game"},
        {QRegularExpression("give --pad\\b"), "tick Pad short rows"},
        {QRegularExpression("give --extra-columns\\b"), "tick Extra columns"},
        {QRegularExpression("give --ignore-types\\b"), "tick Ignore types"},
        {QRegularExpression("give --link\\b"), "make the column a link"},
        {QRegularExpression("give --header-row\\b"), "set Header row to"},
        {QRegularExpression("give --first-row\\b"), "set First row of data to"},
        {QRegularExpression("give --decimal\\b"), "set Decimal mark to"},
        {QRegularExpression("import --into\\b"), "import into"},
        {QRegularExpression("(?<![^ (])--header-row\\b"), "Header row"},
        {QRegularExpression("(?<![^ (])--first-row\\b"), "First row of data"},
        {QRegularExpression("(?<![^ (])--decimal\\b"), "Decimal mark"},
        {QRegularExpression("(?<![^ (])--encoding\\b"), "Encoding"},
        {QRegularExpression("(?<![^ (])--comment\\b"), "Comment"},
        {QRegularExpression("(?<![^ (])--blank\\b"), "Blank cells say"},
        {QRegularExpression("(?<![^ (])--link\\b"), "Link"},
        {QRegularExpression("(?<![^ (])--key\\b"), "Key"},
    };
    for (const auto& [pattern, words] : phrases) {
        message.replace(pattern, QString::fromUtf8(words));
    }
    return message;
}
