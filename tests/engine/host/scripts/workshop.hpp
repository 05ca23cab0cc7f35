#pragma once

#include <support/checks.hpp>

#include <oecs/debug/console.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/schema/value_text.hpp>

#include <QTemporaryDir>

#include <fstream>

namespace workshop {

namespace fs = std::filesystem;

/// A script whose `body` is on line 5.
inline std::string counter(const std::string& body, const std::string& members = "int count = 0;",
                           const std::string& listed = "count", const std::string& includes = "") {
    return "#include <oecs/script.hpp>\n" + includes + "\nstruct Counter { " + members + "\n    void tick() {\n" +
           body + "\n    }\n};\nOECS_BEHAVIOUR(Counter, " + listed + ");\n";
}

/// An empty session that watches a new folder.
struct Workshop {
    Workshop() {
        fs::create_directory(folder);
        session.watch_scripts(folder)->set_checks_enabled(false);
    }

    void write(const fs::path& name, const std::string& text) const { std::ofstream{folder / name} << text; }
    void settle() {
        session.scripts()->wait();
        session.poll_scripts();
    }
    void save(const fs::path& name, const std::string& text) {
        write(name, text);
        settle();
    }
    void run(const std::string& line) { oecs::Console{session}.run(line, std::chrono::hours{1}); }
    /// Saves counter.cpp, and gives entity 2 its behaviour.
    void start(const std::string& script) {
        save("counter.cpp", script);
        run("create");
        run("add 2 Counter");
    }

    std::string value(const char* type = "Counter", std::uint32_t id = 2) const {
        const oecs::World& world = session.world();
        return oecs::to_field_text(world.read(world.find(id), world.type_id(type)));
    }
    std::string ticked() {
        session.tick();
        return value();
    }
    const oecs::ScriptStatus& status(std::size_t index = 0) const { return session.script_statuses().at(index); }
    std::string states() const {
        support::Trace trace;
        for (const oecs::ScriptStatus& each : session.script_statuses()) {
            trace.add(each.file.filename().string() + ' ' + std::string{to_string(each.state)});
        }
        return trace.take();
    }
    /// The places of those that are not outdated.
    std::string problems() {
        support::Trace trace;
        for (const oecs::Problem& problem : session.problems()) {
            if (problem.kind == oecs::ProblemKind::Script && !problem.is_outdated) {
                trace.add(fs::path{problem.file}.lexically_relative(folder).string() + ':' +
                          std::to_string(problem.line));
            }
        }
        return trace.take();
    }

    QTemporaryDir root;
    fs::path folder = fs::canonical(root.path().toStdString()) / "mes scripts d'été #1";
    oecs::Session session;
};

inline bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

} // namespace workshop
