#include "expect.hpp"
#include "farm.hpp"

#include <oecs/debug/breakpoints.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/debug/editor.hpp>
#include <oecs/debug/labels.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/debug/text_query.hpp>
#include <oecs/debug/world_json.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/reload.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/tables/import.hpp>

#include <sstream>

using namespace oecs;
using namespace farm;

namespace promised {

struct Tally {
    int total = 0;
    void run(Tick /*tick*/) {}
};
OECS_SYSTEM(Tally, total);

namespace {

std::unique_ptr<Session> open_farm() {
    return Session::open(SessionSource{.name = "farm", .game = "", .seed = 0, .record = true}, {});
}

void driving() {
    const auto session = open_farm();
    const Session& seen = *session;
    const Entity oak = seen.world().find(2);
    EXPECT(seen.game_name() == "farm" && seen.game() && seen.why_it_cannot_tick().empty() && !seen.attachment());
    EXPECT(seen.module_path().empty() && seen.systems().contains("grow") && !seen.is_dirty());
    const std::uint64_t revision = seen.revision();
    const std::uint64_t serial = session->send(parse_command(*session, "Water plant=2 amount=5"), "test");
    session->send(Value::of(Water{}));
    session->drain();
    session->step(0.5F);
    session->tick();
    EXPECT(seen.world().read<Plant>(oak).height == 6 && seen.revision() > revision);

    const CommandEntry command = *session->commands().find(serial);
    EXPECT(command.tick == 0 && command.status == CommandStatus::Done && command.sender == "test" && command.step);
    EXPECT(command.edit.empty() && !command.entity && command.error.empty() && command.queue_serial > 0);
    EXPECT(command_line(seen.world(), command.value, 100) == "Water plant=2:v1 amount=5");
    const EventEntry event = session->events().back();
    EXPECT(event.tick == 0 && !event.sender.empty() && event.value && event.step == command.step);
    const Problem problem = session->problems().back();
    EXPECT(problem.kind == ProblemKind::Command && problem.tick == 0 && problem.source.starts_with("Water"));
    EXPECT(to_string(problem).ends_with(problem.message) && problem.step && problem.repeats == 0 && !problem.type);
    EXPECT(problem.file.empty() && problem.line == 0 && problem.column == 0 && problem.field.empty());
    EXPECT(!problem.is_warning && !problem.is_outdated && event.generation == command.generation);
    mention(problem.stack, problem.entity, problem.last_tick, problem.generation);
    mention(ProblemKind::System, ProblemKind::Subscriber, ProblemKind::Load, ProblemKind::NotANumber,
            ProblemKind::ForgottenMark, ProblemKind::Recording, ProblemKind::Script);

    session->save("first.oecs");
    const PendingSave pending = seen.begin_save("second.oecs");
    pending.write({});
    session->end_save(pending);
    EXPECT(seen.path().filename() == "second.oecs");
    session->fault_barrier().set_loop_limit(std::chrono::seconds{30});
    EXPECT(session->reload(std::vector<CodeChange>{}).changes.empty());
    EXPECT_THROW(Error, Session{}.reload(game_named("farm")));
    const Scripts* scripts = session->watch_scripts("empty");
    EXPECT(scripts == seen.scripts() && !session->poll_scripts() && seen.script_statuses().empty());
}

void editing() {
    Session session;
    session.systems().add<Tally>();
    World& world = session.world();
    world.adopt({&type_of<Plant>(), &type_of<Shades>()});
    const TypeId plant = world.type_id<Plant>();
    Editor& editor = session.edit();
    const Entity a = editor.create();
    const Editor::Entities one{a};
    const Editor::Change raise = [](ValueRef number) { number.set_int(number.as_int() + 1); };
    editor.add(one, plant, {});
    editor.begin_group();
    EXPECT(editor.set(one, plant, "height", "4") && editor.change(one, plant, "height", raise));
    editor.end_group();
    EXPECT(!editor.undo_text().empty() && editor.undo() == one && world.read<Plant>(a).height == 0);
    EXPECT(!editor.redo_text().empty() && editor.redo() == one && world.read<Plant>(a).height == 5);

    const Editor::Entities copies = editor.duplicate(one);
    EXPECT(editor.link(copies, world.type_id<Shades>(), a) && editor.remove(copies, plant));
    EXPECT(editor.paste_onto(copies, component_json(world, a, plant)));
    editor.destroy(editor.paste(entities_json(world, one)));
    TableImport import{read_tables_from_bytes("Plant.height\n4\n", "plants.csv"), world.schema()};
    EXPECT(editor.import_tables(import, {}).size() == 1 && world.size() == 3);
    EXPECT(editor.set_system_state("Tally", "total", "1") && editor.change_system_state("Tally", "total", raise));
    EXPECT(editor.set_system_enabled("Tally", false));
    editor.remove_command(session.send(Value::of(Water{a, 1})));
    EXPECT(world.commands().empty() && session.is_dirty());

    const auto unrecorded = Session::open({.name = "farm", .record = false});
    EXPECT(!unrecorded->is_recording());
    unrecorded->start_recording();
    EXPECT(unrecorded->is_recording());
}

void typing() {
    const auto session = open_farm();
    const World& world = session->world();
    const Entity oak = parse_entity("2", entity_resolver(world));
    Console console{*session};
    const ConsoleResult made = console.run("create", Console::Duration::max());
    EXPECT(made.entity && made.output.find("4:v1") != std::string::npos && made.failure.empty());
    console.run("tick 100", Console::Duration::zero());
    console.resume(Console::Duration::zero());
    EXPECT(console.ticks_left() > 0 && !Console::help().empty());
    console.cancel();
    const Completions found = console.complete("Wat", 3);
    const Completion& first = found.items.at(0);
    EXPECT(found.start == 0 && first.text == "Water" && !TextQuery::complete(world, "Pla", 3).items.empty());
    mention(first.detail);

    const TextQuery query{world, "Plant.height > 0, Name", UnknownNames::Refuse};
    EXPECT(query.text() == "Plant.height > 0, Name" && query.shown_types() == query.named_types());
    EXPECT(query.reads_values() && query.matches(oak) && query.entities() == std::vector{oak});
    EXPECT(TextQuery(world, "oak", UnknownNames::SearchLabels).searches_labels());
    EXPECT(TextQuery(world, Query{}).count() == 3);
    const Explanation why = query.explain(world.find(3));
    const TermVerdict& verdict = why.terms.at(1);
    EXPECT(!why.matches && why.obstacle.empty() && verdict.term == "Name" && !verdict.holds);
    EXPECT(!verdict.reason.empty() && verdict.depth == 0);
    const Labeller labeller{world};
    EXPECT(labeller.label(oak) == "oak" && labeller.contains(oak, "oa"));
    std::ostringstream json;
    write_world_json(json, world, "farm", query);
    EXPECT(json.str().find(R"("text": "oak")") != std::string::npos);
}

void breaking() {
    const auto session = open_farm();
    const Condition change{.kind = Condition::Kind::Change, .subject = "Plant", .field = "height", .entity = {}};
    const Condition read = parse_condition(*session, to_string(change));
    EXPECT(read.field == "height" && read != Condition{});
    mention(Condition::Kind::Command, Condition::Kind::Failure, Condition::Kind::System, Condition::Kind::NotANumber);

    Breakpoints& breakpoints = session->breakpoints();
    const std::uint64_t revision = breakpoints.revision();
    const std::uint64_t id = breakpoints.add("Plant.height > 0");
    session->tick();
    EXPECT(session->stopping_hit() && breakpoints.revision() > revision && Breakpoints::max_count >= 256);
    const Hit hit = breakpoints.hits().front();
    EXPECT(hit.breakpoint == id && hit.moment == hit.step + 1 && hit.tick == 1 && hit.writer == "grow");
    EXPECT(hit.entity.id() == 2 && !hit.message.empty());
    mention(hit.type, hit.field);
    const Breakpoint first = breakpoints.all().at(0);
    EXPECT(first.id == id && first.condition.kind == Condition::Kind::Match && first.enabled && first.hits == 1);
    breakpoints.set_enabled(id, false);
    EXPECT(!breakpoints.any_enabled());
    breakpoints.remove(id);

    HistorySearch search{*session, "Plant.height > 0", session->history().last() + 1};
    EXPECT(search.run(HistorySearch::Duration::max()) && search.progress() == 1 &&
           search.found().value().step == hit.step);
}

void rewinding() {
    const auto session = open_farm();
    const Entity oak = session->world().find(2);
    session->set_history_limit(1 << 24);
    session->leave_out({"Name"});
    session->record_to("session.oecsrec");
    const std::uint64_t serial = session->send(Value::of(Water{oak, 5}));
    session->tick();
    session->tick();
    const Moment watering = session->commands().find(serial)->step.value(), end = session->moment();
    session->export_recording("export.oecsrec", 0, end);
    session->export_lines("export.oecs", "export.txt", 0, end, {});
    session->go_to_tick(1);
    EXPECT(session->in_past() && session->left_out().size() == 1);
    session->resume();
    session->switch_to(session->timeline().branches().at(0).number);
    session->amend(watering, Value::of(Water{oak, 50}), {});
    session->go_to(session->history().end_of_tick(1).value());
    session->replay_from_here({});
    session->go_to_present();
    EXPECT(session->world().read<Plant>(oak).height == 52 && std::filesystem::exists("export.txt"));
}

} // namespace

void debug() {
    driving();
    editing();
    typing();
    breaking();
    rewinding();
}

} // namespace promised
