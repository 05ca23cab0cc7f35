#include "query_input.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/debug/session.hpp>

namespace {

int charactersIn(std::string_view text, size_t bytes) {
    return static_cast<int>(toQt(text.substr(0, bytes)).size());
}

} // namespace

void QueryInput::setText(const QString& text) {
    if (text != text_) {
        text_ = text;
        check(query_);
    }
}

void QueryInput::check(QString fallback) {
    QString query = std::move(fallback);
    const std::string typed = text_.toStdString();
    error_.clear();
    try {
        if (session()) {
            const oecs::TextQuery read(session()->world(), typed, oecs::UnknownNames::SearchLabels);
            query = text_.trimmed();
        }
    } catch (const oecs::TextError& error) {
        error_ = toQt(error.cause());
        errorStart_ = charactersIn(typed, error.offset());
        errorEnd_ = charactersIn(typed, error.offset() + error.length());
    }
    Q_EMIT checked();
    if (query != query_) {
        query_ = query;
        Q_EMIT queryChanged();
    }
}

void QueryInput::suggest(int cursor) {
    completions_.clear();
    if (session()) {
        const std::string typed = text_.left(cursor).toStdString();
        const oecs::Completions found = oecs::TextQuery::complete(session()->world(), typed, typed.size());
        completionStart_ = charactersIn(typed, found.start);
        for (const oecs::Completion& completion : found.items) {
            if (completion.text == typed.substr(found.start)) {
                // The word is whole, and its results matter more than longer names.
                completions_.clear();
                break;
            }
            completions_ << QVariantMap{{"text", toQt(completion.text)}, {"detail", toQt(completion.detail)}};
        }
    }
    Q_EMIT completionsChanged();
}

void QueryInput::hideCompletions() {
    completions_.clear();
    Q_EMIT completionsChanged();
}
