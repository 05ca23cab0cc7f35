#include "window.hpp"

#include <models/shell/console.hpp>
#include <models/shell/document.hpp>
#include <models/shell/file_names.hpp>
#include <models/shell/notices.hpp>
#include <models/shell/preferences.hpp>
#include <models/shell/selection.hpp>

#include <oecs/io/error_context.hpp>
#include <oecs/io/output.hpp>

#include <QBuffer>
#include <QCommandLineParser>
#include <QGuiApplication>
#include <QStandardPaths>

#include <clocale>
#include <cstdio>
#include <stdexcept>

namespace {

constexpr int failedStatus = 1;
constexpr int badInputStatus = 2;

constexpr const char* help = R"(Usage: oecs-inspector [SOURCE] [OPTION]...

Opens a world in a window, to watch, step and edit it. SOURCE is a game's name, a game
module (.so), a snapshot or a recording; with none, a start page offers them. A module is
reloaded whenever it is rebuilt. A CSV or MasterMemory file opens the import dialog.

  --attach NAME          In place of SOURCE: a running game, or the path of its socket
  --game GAME            The game to resume a file with: a name, or a module's path. With
                         --attach, the module that Why traces with
  --seed N               The seed of a new world; 1 if not given
  -e LINE                Run a console line first; may be repeated
  --scripts DIR          Watch the scripts in this folder instead of the game's own
  --select ENTITY        Start with this entity selected
  --panel TITLE          Start with this tab in front; may be repeated
  --theme dark|light     Use this theme
  --screenshot FILE.png  Draw the window, write the picture and exit
  -h, --help             Show this help
  --version              Show the version

Examples:
  oecs-inspector blackjack --seed 7
  oecs-inspector build/libmygame.so
  oecs-inspector --attach mygame
  oecs-inspector world.oecs -e "tick 100" --select singleton
  QT_QPA_PLATFORM=offscreen oecs-inspector tictactoe -e "PlaceMark row=1 column=1" -e drain \
      --screenshot board.png
)";

[[noreturn]] void refuse(const QString& why) {
    throw std::runtime_error(why.toStdString());
}

void report(const QString& message) {
    std::fprintf(stderr, "oecs-inspector: %s\n", qUtf8Printable(message));
}

struct Options {
    bool help = false;
    bool version = false;
    Document::Request request;
    QStringList lines;
    QString select;
    QStringList panels;
    QString theme;
    QString screenshot;
};

Options parse(const QStringList& arguments) {
    QCommandLineParser parser;
    parser.addOptions({QCommandLineOption(QStringList{"h", "help"}), QCommandLineOption("version")});
    for (const char* name : {"attach", "game", "seed", "e", "scripts", "select", "panel", "theme", "screenshot"}) {
        parser.addOption(QCommandLineOption(name, {}, "value"));
    }
    if (!parser.parse(arguments)) {
        refuse(parser.errorText() + " See --help.");
    }
    const QStringList sources = parser.positionalArguments();
    if (sources.size() > 1) {
        refuse(QString("only one source can be opened, but \"%1\" follows \"%2\"").arg(sources[1], sources[0]));
    }
    Options options{.help = parser.isSet("help"),
                    .version = parser.isSet("version"),
                    .request = {.source = sources.value(0), .game = parser.value("game")},
                    .lines = parser.values("e"),
                    .select = parser.value("select"),
                    .panels = parser.values("panel"),
                    .theme = parser.value("theme"),
                    .screenshot = parser.value("screenshot")};
    // Unlike a file's name, a line is text.
    for (QString& line : options.lines) {
        line = QString::fromStdString(toPath(line));
    }
    if (options.request.source.isEmpty() && !parser.isSet("attach")) {
        std::swap(options.request.source, options.request.game);
    }
    if (parser.isSet("attach")) {
        if (!options.request.source.isEmpty() || parser.isSet("seed") || parser.optionNames().contains("scripts")) {
            refuse("SOURCE, --seed and --scripts cannot go with --attach, whose game has its own world and code");
        }
        options.request = {.source = parser.value("attach"), .game = parser.value("game"), .attach = true};
        if (options.request.source.isEmpty()) {
            refuse("--attach needs the name of a running game");
        }
    }
    if (parser.isSet("seed")) {
        bool valid = false;
        options.request.seed = parser.value("seed").toULongLong(&valid);
        if (!valid) {
            refuse(QString("--seed takes a whole number from 0 up, not \"%1\"").arg(parser.value("seed")));
        }
    }
    if (parser.isSet("scripts")) {
        options.request.scripts = parser.value("scripts");
        if (options.request.scripts.isEmpty() || options.request.source.isEmpty()) {
            refuse("--scripts needs the name of a folder, and a SOURCE to act on. See --help.");
        }
    }
    if (parser.isSet("theme") && options.theme != "dark" && options.theme != "light") {
        refuse(QString("--theme is dark or light, not \"%1\"").arg(options.theme));
    }
    if (parser.isSet("screenshot") && options.screenshot.isEmpty()) {
        refuse("--screenshot needs the name of a file");
    }
    if (options.request.source.isEmpty() && (parser.isSet("seed") || parser.isSet("e") || parser.isSet("select"))) {
        refuse("--seed, -e and --select need a SOURCE to act on. See --help.");
    }
    return options;
}

constexpr const char* noDisplay =
    "there is no display to open a window on. Run it on a desktop or through ssh -X; or draw a picture with "
    "QT_QPA_PLATFORM=offscreen and --screenshot FILE.png; or use oecs, which needs no display";

/// Qt aborts when it cannot reach a display, and asking it is the only way to find out.
std::unique_ptr<QGuiApplication> startQt(int& count, char** arguments) {
    const auto unset = qEnvironmentVariableIsEmpty;
    if (unset("QT_QPA_PLATFORM") && unset("DISPLAY") && unset("WAYLAND_DISPLAY")) {
        refuse(noDisplay);
    }
    const QtMessageHandler usual = qInstallMessageHandler([](QtMsgType type, const auto&, const QString& message) {
        if (type == QtFatalMsg) {
            report(noDisplay);
            std::_Exit(badInputStatus);
        }
        if (type != QtInfoMsg) {
            report(message);
        }
    });
    auto application = std::make_unique<QGuiApplication>(count, arguments);
    qInstallMessageHandler(usual);
    // Qt adopts the user's locale, which would change how a game's own code reads and prints numbers.
    std::setlocale(LC_NUMERIC, "C");
    QGuiApplication::setApplicationName("oecs-inspector");
    QGuiApplication::setDesktopFileName("oecs-inspector");
    QGuiApplication::setApplicationVersion(OECS_VERSION);
    return application;
}

/// Returns false at the first thing that is refused, which the notice then names.
bool prepare(Inspector& inspector, const Options& options) {
    if (options.request.attach && !options.request.game.isEmpty()) {
        inspector.memory()->setValue("whyModule", fullPathText(toPath(options.request.game)));
    }
    // A table opens no world until it is imported.
    const bool selects = inspector.session() != nullptr || !options.select.isEmpty();
    return Console::runAll(inspector, options.lines) && (!selects || inspector.selection()->select(options.select));
}

/// Returns whether the window shows an error, which then goes to the terminal too.
bool reportFailure(Inspector& inspector) {
    inspector.deliverFrame();
    const bool failed = inspector.notices()->level() == Notices::Error;
    if (failed) {
        report(inspector.notices()->text());
    }
    return failed;
}

template <class Action> void writingTo(const QString& path, Action action) {
    oecs::detail::with_context([&] { return "cannot write " + toPath(path).native(); }, action);
}

void write(const QImage& picture, const QString& path) {
    writingTo(path, [&] {
        QBuffer png;
        if (!picture.save(&png, "PNG")) {
            throw oecs::Error("the window gave no picture");
        }
        oecs::detail::replace_file(toPath(path), oecs::detail::FileKind::Picture, png.data().toStdString());
    });
}

int run(int count, char** arguments) {
    QStringList words;
    std::transform(arguments, arguments + count, std::back_inserter(words), pathText);
    const Options options = parse(words);
    if (options.help || options.version) {
        std::fputs(options.help ? help : "oecs-inspector " OECS_VERSION "\n", stdout);
        return 0;
    }
    const bool interactive = options.screenshot.isEmpty();
    if (!interactive) {
        writingTo(options.screenshot,
                  [&] { oecs::detail::check_output(toPath(options.screenshot), oecs::detail::FileKind::Picture); });
    }
    int programNameOnly = 1;
    const auto application = startQt(programNameOnly, arguments);

    const QString settings = QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation);
    Inspector inspector(interactive ? settings + "/oecs/inspector.ini" : QString());
    if (!options.theme.isEmpty()) {
        inspector.preferences()->setDark(options.theme == "dark");
    }
    const Window window(inspector);
    const auto showPanels = [&] {
        for (const QString& title : options.panels) {
            window.showPanel(title);
        }
    };
    // A wrong title is refused at once. The panels are shown again after the game's own layout has been read.
    showPanels();
    QObject::connect(&inspector, &Inspector::sessionChanged, &window.view(), showPanels, Qt::SingleShotConnection);
    const bool hasSource = !options.request.source.isEmpty();
    if (interactive) {
        window.view().show();
        if (hasSource) {
            inspector.document()->open(options.request, [&](bool opened) {
                if (opened) {
                    prepare(inspector, options);
                }
                reportFailure(inspector);
            });
        }
        return QGuiApplication::exec();
    }
    const bool prepared = !hasSource || (inspector.document()->openNow(options.request) && prepare(inspector, options));
    const bool failed = reportFailure(inspector);
    if (!prepared) {
        return badInputStatus;
    }
    write(window.picture(), options.screenshot);
    return failed ? failedStatus : 0;
}

} // namespace

int main(int count, char** arguments) {
    try {
        return run(count, arguments);
    } catch (const std::exception& error) {
        report(QString::fromUtf8(error.what()));
        return badInputStatus;
    }
}
