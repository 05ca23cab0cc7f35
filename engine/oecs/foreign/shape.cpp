#include <oecs/foreign/detail/shape.hpp>

#include <oecs/schema/type_store.hpp>

#include <algorithm>
#include <map>

namespace oecs::foreign {

namespace {

using Form = Layout::Form;

constexpr std::size_t address_chars = sizeof "0x0123456789abcdef";

bool is_keyed(const Layout& container) {
    if (!container.is_map || !container.has_unique_keys || container.element->members.size() != 2) {
        return false;
    }
    const Layout& key = *container.element->members[0].layout;
    return key.form == Form::String || key.form == Form::Entity ||
           (key.form == Form::Scalar && !is_floating(key.scalar));
}

class ShapeMaker {
public:
    explicit ShapeMaker(std::deque<Shape>& shapes) : shapes_(shapes) {}

    TypeRef make_component(const Layout& layout, const std::string& name) {
        Shape& root = shapes_.emplace_back(Shape{&layout});
        Type& type = store_->add({.name = name, .role = Role::Component});
        root.type = &type;
        add_fields(root, type);
        store_->finish();
        std::ranges::for_each(shapes_, [](Shape& shape) { shape.is_verbatim = lies_alike(shape); });
        return type.share();
    }

private:
    static bool lies_alike(const Shape& shape) {
        const Layout& layout = *shape.layout;
        if (layout.size != shape.type->size()) {
            return false;
        }
        for (std::size_t i = 0; layout.form == Form::Struct && i < layout.members.size(); ++i) {
            const Layout::Member& member = layout.members[i];
            if (member.bits != 0 || member.offset != shape.type->fields()[i].offset || !lies_alike(*shape.parts[i])) {
                return false;
            }
        }
        // A bool that was never initialised may be neither 0 nor 1.
        return layout.form == Form::Struct || layout.form == Form::Chars || layout.form == Form::Opaque ||
               (layout.form == Form::Scalar && layout.scalar != Kind::Bool) ||
               (layout.form == Form::Array && lies_alike(*shape.parts[0]));
    }

    void add_fields(Shape& shape, Type& type) {
        std::vector<Field>& fields = detail::TypeStore::data(type).fields;
        for (const Layout::Member& member : shape.layout->members) {
            const Shape& part = *shape.parts.emplace_back(shape_of(*member.layout));
            std::string name = member.name;
            if (shape.layout->form == Form::Variant) {
                name = member.layout->form == Form::String ? "string" : detail::short_name_of(member.layout->name);
                name = name.substr(0, name.find('<'));
                name += std::ranges::count(fields, name, &Field::name) > 0 ? '_' + std::to_string(fields.size()) : "";
            }
            fields.push_back({std::move(name), part.type});
        }
    }

    void add_elements(Shape& shape, Type& type) {
        const Layout& layout = *shape.layout;
        detail::TypeData& data = detail::TypeStore::data(type);
        if (is_keyed(layout)) {
            data.kind = Kind::Map;
            data.key = shape.parts.emplace_back(shape_of(*layout.element->members[0].layout))->type;
        }
        const Layout& element = data.kind == Kind::Map ? *layout.element->members[1].layout : *layout.element;
        data.element = shape.parts.emplace_back(shape_of(element))->type;
    }

    const Shape* shape_of(const Layout& layout) {
        if (const auto found = known_.find(&layout); found != known_.end()) {
            return found->second;
        }
        Shape& shape = shapes_.emplace_back(Shape{&layout});
        known_[&layout] = &shape;
        const auto add = [&](detail::TypeData data) -> Type& {
            Type& type = store_->add(std::move(data));
            shape.type = &type;
            return type;
        };
        switch (layout.form) {
        case Form::Scalar:
            shape.type = &type_of(layout.scalar);
            if (!layout.enumerators.empty()) {
                add({.name = layout.name,
                     .kind = Kind::Enum,
                     .enumerators = layout.enumerators,
                     .element = shape.type});
            }
            break;
        case Form::Entity:
        case Form::String:
            shape.type = &type_of(layout.form == Form::Entity ? Kind::Entity : Kind::Text);
            break;
        case Form::Chars:
        case Form::Address:
            add({.kind = Kind::Chars, .length = layout.form == Form::Chars ? layout.size : address_chars});
            break;
        case Form::Opaque: {
            const Type& bytes = add({.kind = Kind::Array, .element = &type_of(Kind::UInt8), .length = layout.size});
            add({.name = layout.name, .fields = {{"opaque", &bytes}}});
            break;
        }
        case Form::Struct:
        case Form::Variant:
            add_fields(shape,
                       add({.name = layout.name, .kind = layout.form == Form::Struct ? Kind::Struct : Kind::Variant}));
            break;
        case Form::Bits:
            add({.kind = Kind::List, .element = &type_of(Kind::Bool)});
            break;
        case Form::Array:
            add_elements(shape, add({.kind = Kind::Array, .length = layout.count}));
            break;
        case Form::Optional:
        case Form::Owner:
            add_elements(shape, add({.kind = Kind::Optional}));
            break;
        default:
            add_elements(shape, add({.kind = Kind::List}));
        }
        return &shape;
    }

    std::deque<Shape>& shapes_;
    std::shared_ptr<detail::TypeStore> store_ = std::make_shared<detail::TypeStore>();
    std::map<const Layout*, const Shape*> known_;
};

} // namespace

ComponentShape::ComponentShape(const Layout& layout, const std::string& name)
    : wrapper_{.form = Form::Struct,
               .size = layout.size,
               .alignment = layout.alignment,
               .members = {{"value", &layout}},
               .is_flat = layout.is_flat,
               .can_make = layout.can_make},
      type_(ShapeMaker{shapes_}.make_component(layout.form == Form::Struct ? layout : wrapper_, name)) {}

} // namespace oecs::foreign
