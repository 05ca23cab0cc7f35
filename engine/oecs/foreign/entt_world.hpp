#pragma once

// All that the debugger knows of EnTT. Include <oecs/entt.hpp>, which finds EnTT and checks its version, and not this.

#include <oecs/foreign/ecs.hpp>

#include <algorithm>
#include <memory>
#include <type_traits>

namespace oecs::foreign {

inline constexpr int entt_version = ENTT_VERSION_MAJOR * 100 + ENTT_VERSION_MINOR;

/// Its debug information leads to T. The variable keeps a linker from merging it with that of another type.
template <class T> [[gnu::noinline]] const void* entt_anchor(const T* object) {
    static char own;
    return object != nullptr ? static_cast<const void*>(object) : &own;
}

/// Describes an object outside the registry.
template <class T> Source entt_source_of(T& object) {
    using Plain = std::remove_cv_t<T>;
    static_assert(!std::is_pointer_v<Plain>, "watch the object itself, since no pointer is ever followed");
    static const void* const code = reinterpret_cast<const void*>(&entt_anchor<Plain>);
    const entt::type_info& type = entt::type_id<Plain>();
    return {type.hash(), type.hash(), type.name(),       &code, 1, const_cast<Plain*>(std::addressof(object)),
            1,           true,        std::is_const_v<T>};
}

/// A registry, as the debugger sees it.
template <class Registry> class EnttWorld final : public Ecs {
    using Entity = typename Registry::entity_type;
    using Pool = std::remove_reference_t<decltype((*std::declval<Registry&>().storage().begin()).second)>;
    /// The only member of the registry's context, which offers no way to list its values.
    using Context = entt::dense_map<entt::id_type, entt::basic_any<0U>, entt::identity>;

    static_assert(std::is_enum_v<Entity> && sizeof(Entity) == sizeof(Handle) &&
                      entt::to_entity(static_cast<Entity>(entt::null)) == (1U << handle_id_bits) - 1,
                  "oecs needs entities of EnTT's usual kind: an enum with 20 bits of id and 12 of version");
    static_assert(sizeof(std::declval<Registry&>().ctx()) == sizeof(Context),
                  "oecs cannot list the context of this registry, which has an allocator of its own or a newer layout");

public:
    explicit EnttWorld(Registry& registry) : registry_(registry) {}

    [[nodiscard]] Traits traits() const override {
        Traits traits{"EnTT " + std::to_string(ENTT_VERSION_MAJOR) + '.' + std::to_string(ENTT_VERSION_MINOR),
                      std::string{entt::type_id<Entity>().name()},
                      {"entt::basic_registry<", "oecs::EnttDebugger"},
                      "payload"};
#ifdef OECS_ENTT_NOTES_ASKS
        static_assert(sizeof entt_asked == ask_places);
        traits.asked = entt_asked;
#endif
        return traits;
    }

    [[nodiscard]] bool is_busy_in(std::string_view function) const override {
        for (const std::string_view owner :
             {"entt::basic_registry<", "entt::basic_view<", "entt::basic_group<", "entt::basic_runtime_view<",
              "entt::basic_sparse_set<", "entt::basic_storage<"}) {
            if (function.substr(0, owner.size()) == owner) {
                return true;
            }
        }
        return false;
    }

    void list_sources(std::vector<Source>& sources) override {
        constexpr std::size_t virtual_functions = 8;
        for (auto&& [id, pool] : registry_.storage()) {
            const entt::type_info& type = info_of(pool);
            // In 3.12, the entities themselves are among the pools.
            if (entt_version != 312 || id != entt::type_id<Entity>().hash()) {
                sources.push_back({id, type.hash(), type.name(), *reinterpret_cast<const void* const* const*>(&pool),
                                   virtual_functions, &pool, pool.size()});
            }
        }
        for (auto&& [id, value] : reinterpret_cast<Context&>(registry_.ctx())) {
            const entt::type_info& type = info_of(value);
            sources.push_back({id, type.hash(), type.name(), reinterpret_cast<const void* const*>(&value),
                               sizeof value / sizeof(void*), const_cast<void*>(std::as_const(value).data()), 1, true,
                               value.data() == nullptr});
        }
    }

    void list_runs(const Source& source, const PoolFacts& facts, std::vector<Run>& runs) override {
        const Pool& pool = *static_cast<const Pool*>(source.object);
        const auto* const handles = reinterpret_cast<const Handle*>(pool.data());
        const Entity* const first = std::find_if(pool.data(), pool.data() + pool.size(), is_occupied);
        if (first == pool.data() + pool.size()) {
            return;
        }
        const auto* const known = static_cast<const char*>(value_in(pool, *first));
        if (known == nullptr || facts.value_size == 0) {
            return runs.push_back({handles, pool.size(), nullptr});
        }
        // The pages of values are private, and their size is known only to the pool's own type.
        const auto* pages = reinterpret_cast<const std::vector<char*>*>(static_cast<const char*>(source.object) +
                                                                        facts.member_offset.value_or(0));
        const std::size_t page = facts.member_offset && !pages->empty() ? pool.capacity() / pages->size() : 0;
        const auto place = static_cast<std::size_t>(first - pool.data());
        if (page > 0 && (*pages)[place / page] + place % page * facts.value_size == known) {
            for (std::size_t start = 0; start < pool.size(); start += page) {
                runs.push_back({handles + start, std::min(page, pool.size() - start), (*pages)[start / page]});
            }
            return;
        }
        for (std::size_t i = 0; i < pool.size(); ++i) {
            runs.push_back({handles + i, 1, is_occupied(pool.data()[i]) ? value_in(pool, pool.data()[i]) : nullptr});
        }
    }

    Run entities() override {
        if constexpr (entt_version >= 312) {
            return {reinterpret_cast<const Handle*>(registry_.template storage<Entity>().data()), entity_count()};
        } else {
            living_.clear();
            registry_.each([&](Entity entity) { living_.push_back(entt::to_integral(entity)); });
            std::reverse(living_.begin(), living_.end());
            return {living_.data(), living_.size()};
        }
    }

    std::size_t entity_count() override {
        if constexpr (entt_version >= 313) {
            return registry_.template storage<Entity>().free_list();
        } else if constexpr (entt_version == 312) {
            return registry_.template storage<Entity>().in_use();
        } else {
            return registry_.size() << 32U | entt::to_integral(registry_.released());
        }
    }

    [[nodiscard]] bool is_alive(Handle entity) const override {
        return entity != null_handle && registry_.valid(Entity{entity});
    }

    [[nodiscard]] bool contains(const Source& pool, Handle entity) const override {
        return entity != null_handle && static_cast<const Pool*>(pool.object)->contains(Entity{entity});
    }

    void* find(const Source& pool, Handle entity) override {
        return contains(pool, entity) ? const_cast<void*>(value_in(*static_cast<Pool*>(pool.object), Entity{entity}))
                                      : nullptr;
    }

    Handle create(Handle wanted) override {
        return entt::to_integral(wanted == null_handle ? registry_.create() : registry_.create(Entity{wanted}));
    }

    void destroy(Handle entity) override { registry_.destroy(Entity{entity}); }

    bool add(const Source& source, Handle entity, const void* value) override {
        if constexpr (Pool& pool = *static_cast<Pool*>(source.object); entt_version >= 312) {
            pool.push(Entity{entity}, value);
        } else {
            pool.emplace(Entity{entity}, value);
        }
        return contains(source, entity);
    }

    void remove(const Source& pool, Handle entity) override { static_cast<Pool*>(pool.object)->remove(Entity{entity}); }

private:
    static bool is_occupied(Entity entity) { return entity != entt::tombstone; }

    template <class Holder> static const entt::type_info& info_of(const Holder& holder) {
        if constexpr (entt_version >= 316) {
            return holder.info();
        } else {
            return holder.type();
        }
    }

    static const void* value_in(const Pool& pool, Entity entity) {
        if constexpr (entt_version >= 312) {
            return pool.value(entity);
        } else {
            return pool.get(entity);
        }
    }

    Registry& registry_;
    std::vector<Handle> living_;
};

} // namespace oecs::foreign
