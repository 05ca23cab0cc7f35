#include "file_browser.hpp"

#include <QDir>

#include <algorithm>

QString FileBrowser::pathOf(const QString& name) const {
    const bool fromHome = name == "~" || name.startsWith("~/");
    return fullPathText(fromHome ? toPath(QDir::homePath() + name.mid(1)) : toPath(folder_) / toPath(name));
}

bool FileBrowser::exists(const QString& name) const {
    std::error_code unreachable;
    return std::filesystem::exists(toPath(pathOf(name)), unreachable);
}

bool FileBrowser::enter(const QString& name) {
    constexpr int mostListed = 10'000;
    std::error_code fault;
    if (!std::filesystem::is_directory(toPath(pathOf(name)), fault)) {
        return false;
    }
    folder_ = pathOf(name);
    const QStringList suffixes =
        suffix_ == ".oecs" ? QStringList{".oecs", ".oecsrec", ".so", ".csv", ".tsv", ".bytes"} : QStringList{suffix_};
    QStringList folders;
    QStringList files;
    for (std::filesystem::directory_iterator next(toPath(folder_), fault), end; next != end; next.increment(fault)) {
        const QString found = pathText(next->path().filename());
        const auto endsIn = [&](const QString& suffix) { return found.endsWith(suffix, Qt::CaseInsensitive); };
        if (found.startsWith('.')) {
            continue;
        }
        if (next->is_directory(fault)) {
            folders << found;
        } else if (std::ranges::any_of(suffixes, endsIn) && next->is_regular_file(fault)) {
            files << found;
        }
    }
    folders.sort(Qt::CaseInsensitive);
    files.sort(Qt::CaseInsensitive);
    entries_.clear();
    for (const QString& found : (folders + files).mid(0, mostListed)) {
        entries_ << QVariantMap{{"name", found}, {"isFolder", entries_.size() < folders.size()}};
    }
    Q_EMIT changed();
    return true;
}
