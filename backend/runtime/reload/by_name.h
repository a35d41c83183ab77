#pragma once

#include <algorithm>
#include <vector>

#include "backend/runtime/stored.h"

namespace dfx::runtime {

/// Finds the items of a list by their `name`, in any letter case. The list must stay where it is.
template <class Item>
class ByName {
public:
    explicit ByName(const std::pmr::vector<Item>& items) : sorted_(items.get_allocator().resource()) {
        sorted_.reserve(items.size());
        for (const Item& item : items) sorted_.push_back(&item);
        std::ranges::sort(sorted_, stored::LookupOrder(), &Item::name);
    }

    /// Null if there is none.
    [[nodiscard]] const Item* find(std::string_view name) const {
        const auto found = std::ranges::lower_bound(sorted_, name, stored::LookupOrder(), &Item::name);
        return found != sorted_.end() && stored::same((*found)->name, name) ? *found : nullptr;
    }

    /// Null unless it also has the variable's type and width.
    template <class Variable>
    [[nodiscard]] const Item* find_like(const Variable& variable) const {
        const Item* item = find(variable.name);
        return item != nullptr && item->scalar == variable.scalar && item->width() == variable.width() ? item : nullptr;
    }

private:
    std::pmr::vector<const Item*> sorted_;
};

}  // namespace dfx::runtime
