#include <oecs/control/completer.hpp>

#include <oecs/control/term.hpp>

namespace oecs::detail {

namespace {

constexpr std::size_t most_completions = 200;

const Type& unwrapped(const Type& type) {
    return type.kind() == Kind::Optional || type.kind() == Kind::Managed ? unwrapped(type.element()) : type;
}

} // namespace

Completer::Completer(const Schema& schema, std::string_view text) : schema_(schema), text_(text), start_(text.size()) {
    while (start_ > 0 && (is_name_character(text[start_ - 1]) || text[start_ - 1] == ':')) {
        --start_;
    }
    typed_ = lower_case(text.substr(start_));
    for (std::size_t i = 0; i < text.size(); i += in_quotes_ && text[i] == '\\' ? 2 : 1) {
        in_quotes_ = in_quotes_ != (text[i] == '"');
    }
}

void Completer::offer(std::string text, std::string detail) {
    const std::size_t place = lower_case(text).find(typed_);
    if (!in_quotes_ && place != std::string::npos) {
        (place == 0 ? beginning_ : containing_).push_back({std::move(text), std::move(detail)});
    }
}

void Completer::offer_types(const std::function<bool(const Type&)>& wanted) {
    const bool qualified = typed_.find(':') != std::string::npos;
    for (const TypeId id : schema_.ids()) {
        const Type& type = schema_.type(id);
        if (!wanted(type)) {
            continue;
        }
        std::string fields;
        for (const Field& field : unwrapped(type).fields()) {
            fields += (fields.empty() ? "" : ", ") + field.name;
        }
        offer(quote_name(qualified ? type.name() : schema_.display_name(id)),
              type.is_tag() ? "tag" : shorten(fields, 60));
    }
}

void Completer::offer_fields(const Type& type) {
    if (type.many()) {
        offer_fields(type.link_type());
    }
    for (const Field& field : unwrapped(type).fields()) {
        offer(quote_name(field.name), std::string{field.type->short_name()});
    }
}

const Type* Completer::type_at_end(std::string_view text, const Type* root) const {
    std::size_t from = text.size();
    for (bool quoted = false; from > 0; --from) {
        const char c = text[from - 1];
        quoted = quoted != (c == '"');
        if (!quoted && !is_name_character(c) && std::string_view{"\".:[]"}.find(c) == std::string_view::npos) {
            break;
        }
    }
    try {
        Scanner in{text.substr(from)};
        return &FieldPath::read(in, root != nullptr ? *root : schema_.type(read_type(in, schema_)), root != nullptr, {})
                    .type();
    } catch (const TextError&) {
        return nullptr;
    }
}

bool Completer::offer_after_path(const Type* root) {
    const std::string_view head = before();
    if (head.ends_with('.')) {
        if (const Type* type = type_at_end(head.substr(0, head.size() - 1), root)) {
            offer_fields(*type);
        }
        return true;
    }
    const std::size_t last = head.find_last_not_of(' ');
    if (last == std::string_view::npos || head.find_last_of("=<>~") != last) {
        return false;
    }
    const Type* type = type_at_end(head.substr(0, head.find_last_not_of("=<>~! ") + 1), root);
    if (type == nullptr) {
        return true;
    }
    const Type& held = unwrapped(*type);
    for (const Enumerator& enumerator : held.enumerators()) {
        offer(quote_name(enumerator.name), std::to_string(enumerator.value));
    }
    if (held.kind() == Kind::Bool) {
        offer("true", "");
        offer("false", "");
    }
    if (&held != type || held.kind() == Kind::Entity) {
        offer("null", "");
    }
    return true;
}

void Completer::offer_in_query() {
    const std::string_view head = before().substr(0, before().find_last_not_of(' ') + 1);
    const bool starts_term = head.ends_with("->") || !offer_after_path();
    // A field can stand on the right of a comparison too, but a value is more likely, so one is offered only once it
    // has been begun and no value fits.
    const bool starts_other_field =
        !head.ends_with('.') && !typed_.empty() && !is_digit(typed_[0]) && beginning_.empty() && containing_.empty();
    if (starts_term || starts_other_field) {
        offer_types([](const Type& type) { return type.is_component(); });
        if (!typed_.empty() && !head.ends_with("size(") && std::string_view{"size"}.starts_with(typed_)) {
            offer("size(", "the length of a list, map or text");
        }
    }
}

Completions Completer::finish() {
    beginning_.insert(beginning_.end(), containing_.begin(), containing_.end());
    beginning_.resize(std::min(beginning_.size(), most_completions));
    return {start_, std::move(beginning_)};
}

} // namespace oecs::detail
