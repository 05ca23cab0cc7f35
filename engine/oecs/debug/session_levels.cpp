// The members of Session that merge and save levels.

#include <oecs/control/edit_rows.hpp>
#include <oecs/debug/detail/session_parts.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/snapshot/level_reader.hpp>

namespace oecs {

namespace {

using Action = detail::Edit::Action;

detail::Level read_level(detail::Target& target, const std::filesystem::path& file) {
    return detail::with_context([&] { return "merge " + detail::path_text(file); },
                                [&] {
                                    return detail::Level{target.world(), target.game_instance(), file, {}};
                                });
}

// The level travels as values, so a replay or an attached game needs no file.
detail::Edits edits_of(detail::Level& level, World& world) {
    detail::EditPacker packer;
    std::vector<Entity> made(level.size());
    for (std::size_t i = 0; i < made.size(); ++i) {
        made[i] = detail::placeholder(i);
        packer.add(Action::Create, made[i], {}, {}, {});
    }
    level.hand_over(made, [&](Entity owner, Value&& value) {
        const TypeId id = value.type().kind() == Kind::Managed ? world.register_type(value.type()) : TypeId{};
        packer.add(Action::Put, owner, id, {}, value.ref());
    });
    detail::Edits edits;
    packer.finish(edits);
    return edits;
}

} // namespace

void Session::check_merge(const std::filesystem::path& file) const {
    (void)read_level(*parts_->target, file);
}

std::vector<Entity> Session::merge(const std::filesystem::path& file) {
    detail::Level level = read_level(*parts_->target, file);
    for (const Type* type : level.types()) {
        if (!type->is_compiled() && !world().schema().find(type->name())) {
            parts_->edits.imported_types.insert(type->name());
        }
    }
    std::vector<Entity> made;
    if (const detail::Edits edits = edits_of(level, world()); !edits.empty()) {
        for (const auto& entry : parts_->edits.perform("merge " + quote(detail::path_text(file.filename())), edits)) {
            made.push_back(entry.second);
        }
    }
    for (const std::string& warning : level.warnings()) {
        parts_->logs.add(Problem{ProblemKind::Load, detail::log_tick(world()), detail::path_text(file), warning});
    }
    return made;
}

void Session::check_save_level(const std::filesystem::path& file) const {
    if (!path().empty() && detail::is_same_file(path(), file)) {
        throw Error{"save " + detail::path_text(file) +
                    ": it holds this whole world, of which a level is only a part; choose another name"};
    }
    check_save(file);
}

void Session::save_level(const std::filesystem::path& file, const std::vector<Entity>& entities) const {
    check_save_level(file);
    oecs::save_level(world(), entities, file);
}

} // namespace oecs
