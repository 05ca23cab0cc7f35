#include <oecs/schema/link_list.hpp>

#include <oecs/schema/entity_text.hpp>
#include <oecs/schema/lifecycle.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace oecs::detail {

namespace {

const Type& list_type(const Type& many) {
    return *many.fields()[0].type;
}

} // namespace

TypeDescription described_as(const TypeDescription& link, TypeDescription layout) {
    layout.role = link.role;
    layout.name = link.name;
    layout.signature = link.signature;
    if (layout.entries == nullptr) {
        layout.entries = link.entries;
        layout.entry_count = link.entry_count;
    }
    return layout;
}

// The list is a relationship's only field, and its elements lie side by side whether it is compiled or not.
LinkList::LinkList(ValueView relationship)
    : type_(&relationship.type()), link_(&type_->link_type()), value_(const_cast<void*>(relationship.data())),
      first_(static_cast<std::byte*>(value_)) {
    if (type_->many()) {
        const ContainerOperations& list = *list_type(*type_).detail().container;
        size_ = list.size(value_);
        first_ =
            size_ > 0 ? static_cast<std::byte*>(const_cast<void*>(list.at(list_type(*type_), value_, 0))) : nullptr;
    }
}

std::vector<Entity> LinkList::targets() const {
    std::vector<Entity> found(size_);
    for (std::size_t i = 0; i < size_; ++i) {
        found[i] = target(i);
    }
    return found;
}

double LinkList::order(std::size_t index) const {
    double order = 0;
    if (type_->ordered()) {
        std::memcpy(&order, first_ + index * link_->size() + link_->fields().back().offset, sizeof order);
    }
    return order;
}

void LinkList::set_order(std::size_t index, double order) const {
    if (type_->ordered()) {
        std::memcpy(first_ + index * link_->size() + link_->fields().back().offset, &order, sizeof order);
    }
}

std::size_t LinkList::position(Entity target) const {
    std::size_t low = 0;
    for (std::size_t high = size_; low < high;) {
        const std::size_t middle = std::midpoint(low, high);
        this->target(middle) < target ? low = middle + 1 : high = middle;
    }
    return low;
}

ValueRef LinkList::find(Entity target) const {
    const std::size_t index = position(target);
    return index < size_ && this->target(index) == target ? (*this)[index] : ValueRef{};
}

ValueRef LinkList::insert(std::size_t index) {
    Value blank{*link_};
    list_type(*type_).detail().container->append(list_type(*type_), value_);
    *this = LinkList{ValueView{*type_, value_}};
    if (link_->is_trivial()) {
        std::memmove((*this)[index + 1].data(), (*this)[index].data(), (size_ - 1 - index) * link_->size());
    } else {
        for (std::size_t i = size_ - 1; i > index; --i) {
            move_assign(*link_, (*this)[i].data(), (*this)[i - 1].data());
        }
    }
    move_assign(*link_, (*this)[index].data(), blank.data());
    return (*this)[index];
}

void LinkList::pop() noexcept {
    list_type(*type_).detail().container->pop(list_type(*type_), value_);
    --size_;
}

void LinkList::erase(std::size_t index) noexcept {
    if (link_->is_trivial()) {
        std::memmove((*this)[index].data(), (*this)[index + 1].data(), (size_ - 1 - index) * link_->size());
    } else {
        for (std::size_t i = index; i + 1 < size_; ++i) {
            move_assign(*link_, (*this)[i].data(), (*this)[i + 1].data());
        }
    }
    pop();
}

bool LinkList::erase_if(const std::function<bool(Entity)>& test) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size_; ++i) {
        if (!test(target(i)) && kept++ < i) {
            move_assign(*link_, (*this)[kept - 1].data(), (*this)[i].data());
        }
    }
    while (kept > 0 && size_ > kept) {
        pop();
    }
    return kept > 0;
}

void LinkList::sort() const {
    if (size_ < 2 || std::ranges::is_sorted(targets())) {
        return;
    }
    std::vector<Value> links;
    links.reserve(size_);
    for (std::size_t i = 0; i < size_; ++i) {
        links.push_back(Value::moved_from(*link_, (*this)[i].data()));
    }
    std::ranges::sort(links, {}, [&](const Value& link) { return end_of(*link_, link.data(), End::Target); });
    for (std::size_t i = 0; i < size_; ++i) {
        move_assign(*link_, (*this)[i].data(), links[i].data());
    }
}

std::string LinkList::fault() const {
    for (std::size_t i = 0; i < size_; ++i) {
        if (!(order(i) >= 0) || std::isinf(order(i))) {
            return "its source_order must be a positive number, or 0 to go last";
        }
    }
    if (size_ < 2) {
        return size_ == 0 ? "it has no link; remove the component instead" : "";
    }
    std::vector<Entity> sorted = targets();
    std::ranges::sort(sorted);
    const auto twice = std::ranges::adjacent_find(sorted);
    return twice == sorted.end() ? "" : "it has two links to " + to_string(*twice);
}

Value with_one_link(const Type& relationship, ValueRef link) {
    Value value{relationship};
    void* const place = relationship.many() ? LinkList{value}.insert(0).data() : value.data();
    move_assign(link.type(), place, link.data());
    return value;
}

void set_source(ValueRef relationship, Entity source) {
    const LinkList links{relationship};
    for (std::size_t i = 0; i < links.size(); ++i) {
        set_end(links[i].type(), links[i].data(), End::Source, source);
    }
}

void park_links(ValueRef relationship, Entity source, const std::function<bool(Entity)>& test) {
    LinkList links{relationship};
    if (links.size() > 0 && !links.erase_if(test)) {
        links.erase_if([first = links.target(0)](Entity target) { return target != first; });
        set_end(links[0].type(), links[0].data(), End::Target, source);
    }
}

void unplace_if(ValueRef relationship, const std::function<bool(Entity)>& test) {
    const LinkList links{relationship};
    for (std::size_t i = 0; i < links.size(); ++i) {
        test(links.target(i)) ? links.set_order(i, 0) : void();
    }
}

bool unplace_retargeted(ValueView before, ValueRef after) {
    if (!after.type().ordered()) {
        return false;
    }
    const LinkList old{before};
    const LinkList now{after};
    bool found = false;
    for (std::size_t i = 0; old.size() == now.size() && i < now.size(); ++i) {
        if (now.order(i) == old.order(i) && !old.find(now.target(i))) {
            now.set_order(i, 0);
            found = true;
        }
    }
    return found;
}

} // namespace oecs::detail
