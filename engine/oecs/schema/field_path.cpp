#include <oecs/schema/field_path.hpp>

#include <oecs/schema/compare.hpp>
#include <oecs/schema/kinds.hpp>

namespace oecs {

namespace {

using detail::is_wrapper;

ValueView find_key(ValueView map, ValueView wanted) {
    for (const auto& [key, value] : map.entries()) {
        if (equal(key, wanted)) {
            return value;
        }
    }
    return {};
}

// The place of the element that a step leads to, or the list's length if there is none. A link goes by its target.
std::size_t place_in(ValueView list, std::size_t index, const Value& key) {
    if (!key || key.type().kind() != Kind::Entity) {
        return index;
    }
    for (index = 0; index < list.size() && !equal(list.element(index).field(1), key);) {
        ++index;
    }
    return index;
}

void gather_leaves(const Type& root, const Type& type, const std::string& prefix, std::vector<FieldPath>& leaves) {
    for (const Field& field : type.fields()) {
        if (leaves.size() == max_fields) {
            return;
        }
        const std::string path = prefix + quote_name(field.name);
        if (field.type->kind() == Kind::Struct && field.type->size() > 0 && !field.type->fields().empty()) {
            gather_leaves(root, *field.type, path + '.', leaves);
        } else {
            leaves.emplace_back(root, path);
        }
    }
}

} // namespace

FieldPath::FieldPath(const Type& root, std::string_view text, const EntityResolver& resolve)
    : root_(root.share()), type_(&root) {
    detail::Scanner in{text};
    if (!in.at_end()) {
        read_steps(in, !in.touches('['), resolve);
        in.expect_end();
    }
}

FieldPath FieldPath::read(detail::Scanner& in, const Type& root, bool bare, const EntityResolver& resolve) {
    FieldPath path{root};
    path.read_steps(in, bare, resolve);
    return path;
}

void FieldPath::read_steps(detail::Scanner& in, bool bare, const EntityResolver& resolve) {
    for (std::size_t depth = 0; bare || in.touches('.') || in.touches('['); ++depth) {
        if (depth == max_nesting) {
            in.fail(in.position(), "the path is longer than the limit of 64 steps");
        }
        for (; is_wrapper(type_->kind()); type_ = &type_->element()) {
            steps_.emplace_back();
            offset_.reset();
        }
        if (std::exchange(bare, false) || in.accept(".")) {
            read_field(in);
        } else {
            read_key(in, resolve);
        }
    }
}

void FieldPath::read_field(detail::Scanner& in) {
    const std::size_t from = in.start();
    const std::string name = in.name("the name of a field");
    const std::size_t index = in.blame(from, [&] { return type_->field_index(name); });
    const Field& field = type_->fields()[index];
    steps_.push_back({.index = index});
    text_ += (text_.empty() ? "" : ".") + quote_name(name);
    if (offset_ && !field.proxy && type_->kind() == Kind::Struct) {
        *offset_ += field.offset;
    } else {
        offset_.reset();
    }
    type_ = field.type;
}

void FieldPath::read_key(detail::Scanner& in, const EntityResolver& resolve) {
    const Kind kind = type_->kind();
    in.expect("[");
    if (kind != Kind::Array && kind != Kind::List && kind != Kind::Map) {
        in.fail(in.position() - 1, std::string{type_->short_name()} + " has no elements");
    }
    const std::size_t from = in.start();
    const bool is_link = root_->many() && steps_.size() == 1;
    Value key{kind == Kind::Map ? type_->key() : type_of(is_link ? Kind::Entity : Kind::UInt32)};
    detail::read_value(in, key.ref(), resolve);
    const std::size_t index = kind == Kind::Map || is_link ? 0 : key.view().as_uint();
    if (kind == Kind::Array && index >= type_->length()) {
        in.fail(from, type_->name() + " has no element " + std::to_string(index) + "; they count from 0");
    }
    in.expect("]");
    text_ += '[' + to_json(key) + ']';
    steps_.push_back({index, std::move(key)});
    if (kind == Kind::Array && offset_ && !type_->detail().element_proxy) {
        *offset_ += index * (type_->size() / type_->length());
    } else {
        offset_.reset();
    }
    type_ = &type_->element();
}

std::string FieldPath::text_after(std::string_view name) const {
    return quote_name(name) + (text_.empty() || text_[0] == '[' ? "" : ".") + text_;
}

ValueView FieldPath::find(ValueView value) const {
    for (auto step = steps_.begin(); value && step != steps_.end(); ++step) {
        if (value.kind() == Kind::Struct) {
            value = value.field(step->index);
        } else if (value.kind() == Kind::Variant) {
            value = value.alternative() == step->index ? value.element(0) : ValueView{};
        } else if (value.kind() == Kind::Map) {
            value = find_key(value, step->key);
        } else {
            const std::size_t place = place_in(value, step->index, step->key);
            value = place < value.size() ? value.element(place) : ValueView{};
        }
    }
    return value;
}

ValueRef FieldPath::at(ValueRef value) const {
    for (const Step& step : steps_) {
        if (value.kind() == Kind::Struct) {
            value = value.field(step.index);
        } else if (value.kind() == Kind::Variant) {
            if (value.alternative() != step.index) {
                throw Error{text_after(root_->short_name()) + ": the variant holds " +
                            value.type().fields()[value.alternative()].name};
            }
            value = value.element(0);
        } else if (value.kind() == Kind::Map) {
            if (!find_key(value, step.key)) {
                throw Error{text_after(root_->short_name()) + ": the map has no key " + preview(step.key)};
            }
            value = value.insert(step.key);
        } else if (const std::size_t place = place_in(value, step.index, step.key); place < value.size()) {
            value = value.element(place);
        } else if (step.key && step.key.type().kind() == Kind::Entity) {
            throw Error{text_after(root_->short_name()) + ": there is no link to " + preview(step.key)};
        } else {
            throw Error{text_after(root_->short_name()) + ": " +
                        (is_wrapper(value.kind()) ? "the value on the way there is null"
                                                  : "the list's length is " + std::to_string(value.size()))};
        }
    }
    return value;
}

std::vector<FieldPath> leaf_paths(const Type& root) {
    std::vector<FieldPath> leaves;
    gather_leaves(root, root.kind() == Kind::Managed ? root.element() : root, {}, leaves);
    return leaves;
}

} // namespace oecs
