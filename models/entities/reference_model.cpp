#include "reference_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

struct ReferenceModel::Kind {
    oecs::TypeId type;
    std::vector<oecs::Entity> sources{};
    bool stale = true;
    oecs::Subscription watch{};
};

ReferenceModel::ReferenceModel(QObject* parent) : RowModel({"entity", "label", "kind"}, parent) {}

ReferenceModel::~ReferenceModel() = default;

int ReferenceModel::bind() {
    kinds_.clear();
    target_ = oecs::Entity::null;
    knownTypes_ = 0;
    if (!session()) {
        return 0;
    }
    const oecs::World& world = session()->world();
    target_ = inspector()->selection()->entity();
    knownTypes_ = world.schema().size();
    for (const oecs::TypeId type : world.schema().ids()) {
        if (target_ && world.schema().type(type).role() == oecs::Role::Relationship) {
            const auto changes = world.observe_component(type).as_tool().named("inspector: references");
            auto watch =
                changes.subscribe_batch([this, place = kinds_.size()](const auto&) { kinds_[place].stale = true; });
            kinds_.push_back({.type = type, .watch = std::move(watch)});
        }
    }
    return 0;
}

void ReferenceModel::catchUp() {
    const oecs::World& world = session()->world();
    if (target_ != inspector()->selection()->entity() || knownTypes_ != world.schema().size()) {
        restart();
        return;
    }
    size_t rows = 0;
    for (Kind& kind : kinds_) {
        if (!world.is_alive(target_)) {
            kind.sources.clear();
        } else if (std::exchange(kind.stale, false)) {
            const oecs::Sources sources = world.sources(target_, kind.type);
            kind.sources.assign(sources.begin(), sources.end());
        }
        rows += kind.sources.size();
    }
    resizeTo(static_cast<int>(rows));
}

RowModel::Row ReferenceModel::format(int row) const {
    auto place = static_cast<size_t>(row);
    for (const Kind& kind : kinds_) {
        if (place < kind.sources.size()) {
            const oecs::Entity source = kind.sources[place];
            const QString name = toQt(session()->world().schema().display_name(kind.type));
            return {.key = name + ' ' + toQt(source),
                    .roles = {{"entity", toQt(source)}, {"label", inspector()->label(source)}, {"kind", name}}};
        }
        place -= kind.sources.size();
    }
    return {};
}
