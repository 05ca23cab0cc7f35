// The members of RowPlan that read a live value: to pack it, or to compare it with its last packed form.

#include <oecs/history/rows/detail/row_plan.hpp>

#include <oecs/io/pack_reader.hpp>
#include <oecs/schema/bytes.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/internal/container_operations.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

/// Goes through a live value in its packed order. `Sink` is given its runs of bytes, and is asked at the start of each
/// text or container whether it wants the contents.
template <class Sink> class LiveWalk {
public:
    using Part = RowPlan::Part;

    explicit LiveWalk(Sink sink) : sink_(sink) {}

    void root(const RowPlan::Shape& walked, const void* value) {
        for (const Part& each : walked.parts) {
            try {
                part(each, static_cast<const char*>(value) + each.offset, 0);
            } catch (const Error& error) {
                throw Error{(each.field.empty() ? "" : "field " + std::string{each.field} + ": ") + error.what()};
            }
        }
    }

    void part(const Part& walked, const char* place, std::size_t depth) {
        if (walked.form == Part::Form::Bytes) {
            sink_.bytes(place, walked.size);
        } else if (walked.form == Part::Form::Text) {
            const auto& text = *reinterpret_cast<const std::string*>(place);
            if (text.size() > max_pack_bytes) [[unlikely]] {
                throw Error{"a value of " + std::to_string(text.size()) + " bytes is over the limit of 64 MiB"};
            }
            if (sink_.opens(walked, place, depth, text.size())) {
                sink_.bytes(text.data(), text.size());
            }
        } else {
            container(walked, place, depth);
        }
    }

private:
    void shape(const RowPlan::Shape& walked, const void* value, std::size_t depth) {
        if (depth + walked.depth > max_nesting) [[unlikely]] {
            check_nesting(walked, depth);
        }
        for (const Part& each : walked.parts) {
            part(each, static_cast<const char*>(value) + each.offset, depth);
        }
    }

    void neighbours(const RowPlan::Shape& element, const char* first, std::size_t count, std::size_t depth) {
        constexpr std::size_t batch_bytes = 4096;
        if (element.is_verbatim()) {
            sink_.bytes(first, count * element.stride);
        } else if (!element.is_flat || element.packed_size > batch_bytes / 8 || count < 8) {
            for (std::size_t i = 0; i < count; ++i) {
                shape(element, first + i * element.stride, depth);
            }
        } else if (element.packed_size > 0) {
            // Elements with padding are packed many at a time, one run of bytes after another.
            char batch[batch_bytes];
            for (std::size_t done = 0, some = 0; done < count; done += some) {
                some = std::min(count - done, batch_bytes / element.packed_size);
                char* next = batch;
                for (const Part& run : element.parts) {
                    copy_strided(next, element.packed_size, first + done * element.stride + run.offset, element.stride,
                                 run.size, some);
                    next += run.size;
                }
                sink_.bytes(batch, some * element.packed_size);
            }
        }
    }

    void entries(const Part& map, const char* place, std::size_t depth) {
        const TypeData& type = map.type->detail();
        struct Visiting {
            LiveWalk& walk;
            const Part& map;
            std::size_t depth;
            std::vector<std::pair<const void*, const void*>> unordered{};
        } visiting{*this, map, depth};
        const ContainerOperations::Visit visit = [](void* context, const void* key, const void* value) {
            auto& at = *static_cast<Visiting*>(context);
            at.walk.shape(*at.map.inner[0], key, at.depth);
            at.walk.shape(*at.map.inner[1], value, at.depth);
        };
        if (!type.container->is_unordered) {
            type.container->visit(place, visit, &visiting);
            return;
        }
        const auto gather = [](void* context, const void* key, const void* value) {
            static_cast<Visiting*>(context)->unordered.emplace_back(key, value);
        };
        type.container->visit(place, gather, &visiting);
        std::ranges::sort(visiting.unordered, [&](const auto& a, const auto& b) {
            return oecs::compare(ValueView{}.part(*type.key, type.key_proxy, a.first),
                                 ValueView{}.part(*type.key, type.key_proxy, b.first)) < 0;
        });
        for (const auto& [key, value] : visiting.unordered) {
            visit(&visiting, key, value);
        }
    }

    void container(const Part& walked, const char* place, std::size_t depth) {
        const Type& type = *walked.type;
        const std::size_t inside = depth + walked.depth + 1;
        if (walked.form == Part::Form::Proxied) {
            shape(*walked.inner[0], ValueView{}.part(type, walked.proxy, place).data(), inside - 1);
            return;
        }
        if (walked.form == Part::Form::Array) {
            neighbours(*walked.inner[0], place, walked.size, inside);
            return;
        }
        const ContainerOperations& operations = *type.detail().container;
        const bool is_variant = walked.form == Part::Form::Variant;
        const std::size_t count = is_variant ? ValueView{type, place}.alternative() : operations.size(place);
        if (!sink_.opens(walked, place, depth, count)) {
            return;
        }
        if (is_variant) {
            shape(*walked.inner[count], operations.at(type, place, 0), inside);
        } else if (walked.form == Part::Form::Map) {
            entries(walked, place, inside);
        } else if (operations.fill != nullptr && count > 0 && !type.detail().element_proxy) {
            check_nesting(*walked.inner[0], inside);
            neighbours(*walked.inner[0], static_cast<const char*>(operations.at(type, place, 0)), count, inside);
        } else {
            for (std::size_t i = 0; i < count; ++i) {
                shape(*walked.inner[0], operations.at(type, place, i), inside);
            }
        }
    }

    Sink sink_;
};

struct Packing {
    void bytes(const char* from, std::size_t size) const { out.append(from, size); }
    bool opens(const RowPlan::Part& /*part*/, const char* /*place*/, std::size_t /*depth*/, std::size_t count) const {
        out += bytes_of(static_cast<std::uint32_t>(count));
        return true;
    }

    std::string& out;
};

struct Comparing {
    void bytes(const char* from, std::size_t size) const { patch.overwrite(from, size); }

    bool opens(const RowPlan::Part& part, const char* place, std::size_t depth, std::size_t count) const {
        if (value_at<std::uint32_t>(patch.rest().data()) == count) [[likely]] {
            patch.keep(sizeof(std::uint32_t));
            return true;
        }
        repack(part, place, depth);
        return false;
    }

    // What has grown or shrunk no longer lines up with its old form, so it is packed whole and compared as bytes.
    void repack(const RowPlan::Part& part, const char* place, std::size_t depth) const {
        constexpr std::size_t count_bytes = sizeof(std::uint32_t);
        ByteReader before{patch.rest()};
        skip_packed(part, before, depth);
        const std::size_t size = patch.rest().size() - before.rest().size();
        std::string now;
        now.reserve(size + size / 8 + 64);
        LiveWalk{Packing{now}}.part(part, place, depth);
        patch.overwrite(now.data(), count_bytes);
        patch.replace(size - count_bytes, std::string_view{now}.substr(count_bytes));
    }

    PatchMaker& patch;
};

} // namespace

void RowPlan::pack(const void* value, std::string& out) const {
    LiveWalk{Packing{out}}.root(root_, value);
}

void RowPlan::compare(const void* value, PatchMaker& patch) const {
    LiveWalk{Comparing{patch}}.root(root_, value);
}

} // namespace oecs::detail
