#include <oecs/schema/loaded_code.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

struct Registry {
    std::recursive_mutex mutex;
    std::vector<LoadedCode*> libraries;
    CompiledTypes lasting;
};

Registry& registry() {
    // Never destroyed, so that worlds with static lifetime can use their types to the end.
    static auto* const made = new Registry;
    return *made;
}

} // namespace

void LoadedCode::delist() {
    const std::scoped_lock lock{mutex()};
    std::erase(registry().libraries, this);
}

void LoadedCode::enlist() {
    // Its types are made of these, whose first use must not wait for another thread while the mutex is locked.
    (void)type_of(Kind::Text);
    const std::scoped_lock lock{mutex()};
    registry().libraries.push_back(this);
}

std::recursive_mutex& LoadedCode::mutex() {
    return registry().mutex;
}

LoadedCode* LoadedCode::find(const void* address) {
    const std::vector<LoadedCode*>& all = registry().libraries;
    const auto found =
        std::find_if(all.rbegin(), all.rend(), [&](const LoadedCode* code) { return code->contains(address); });
    return found != all.rend() ? *found : nullptr;
}

CompiledTypes& LoadedCode::types_of(LoadedCode* code) {
    return code != nullptr ? code->types_ : registry().lasting;
}

std::size_t LoadedCode::count() {
    const std::scoped_lock lock{mutex()};
    return registry().libraries.size();
}

CodeRef code_at(const void* address) {
    const std::scoped_lock lock{LoadedCode::mutex()};
    const LoadedCode* code = LoadedCode::find(address);
    return code != nullptr ? code->weak_from_this().lock() : nullptr;
}

CodeRef code_of(const Type& type) {
    return type.is_compiled() ? code_at(type.detail().compiled) : nullptr;
}

std::vector<RegisteredRow> rows_near(const void* address) {
    const std::scoped_lock lock{LoadedCode::mutex()};
    std::vector<RegisteredRow> rows;
    Registration::visit_all(
        [](void* into, const Registration& row) {
            static_cast<decltype(&rows)>(into)->push_back({row.module, row.type, row.sighting, row.game, row.file});
        },
        &rows);
    const LoadedCode* const wanted = LoadedCode::find(address);
    const void* module = nullptr;
    bool is_wanted = false;
    std::erase_if(rows, [&](const RegisteredRow& row) {
        if (row.module != module) {
            module = row.module;
            is_wanted = wanted != nullptr ? wanted->contains(module) : LoadedCode::find(module) == nullptr;
        }
        return !is_wanted;
    });
    return rows;
}

std::size_t declared_size(const Type& type) {
    for (const RegisteredRow& row : rows_near(type.detail().compiled)) {
        if (row.type != nullptr && &row.type() == type.detail().compiled) {
            return row.sighting.size;
        }
    }
    return type.size();
}

} // namespace oecs::detail
