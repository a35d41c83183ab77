#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <memory_resource>
#include <vector>

namespace dfx::api {

/// Objects behind ids of a slot and a generation. No id is given out twice, and zero never is.
template <class Id, class T>
class HandleTable {
public:
    explicit HandleTable(std::pmr::memory_resource* memory) : slots_(memory) {}

    /// Makes a T from the arguments. It stays at one address.
    template <class... Arguments>
    Id add(Arguments&&... arguments) {
        auto object = std::allocate_shared<T>(slots_.get_allocator(), std::forward<Arguments>(arguments)...);
        if (first_free_ == none) {
            slots_.emplace_back();
            first_free_ = static_cast<std::uint32_t>(slots_.size() - 1);
        }
        const std::uint32_t index = first_free_;
        Slot& slot = slots_[index];
        first_free_ = slot.next_free;
        slot.object = std::move(object);
        return {index, ++slot.generation};
    }

    /// Null if the id is stale.
    [[nodiscard]] const std::shared_ptr<T>* find(Id id) const {
        const bool is_live =
            id.slot < slots_.size() && slots_[id.slot].generation == id.generation && slots_[id.slot].object;
        return is_live ? &slots_[id.slot].object : nullptr;
    }

    /// The id must be live, and names the new object from now on.
    void replace(Id id, std::shared_ptr<T> object) noexcept { slots_[id.slot].object = std::move(object); }

    /// The id must be live. A slot that has used up its generations is not used again.
    void remove(Id id) noexcept {
        Slot& slot = slots_[id.slot];
        slot.object.reset();
        if (slot.generation == std::numeric_limits<std::uint32_t>::max()) return;
        slot.next_free = first_free_;
        first_free_ = id.slot;
    }

    /// In the order of their slots. `visit` may remove the object that it is given.
    template <class Visit>
    void for_each(Visit visit) const {
        for (const Slot& slot : slots_) {
            if (slot.object) visit(*slot.object);
        }
    }

    void list_ids(std::pmr::vector<Id>& ids) const {
        ids.clear();
        for (std::uint32_t i = 0; i < slots_.size(); ++i) {
            if (slots_[i].object) ids.push_back({i, slots_[i].generation});
        }
    }

private:
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

    struct Slot {
        std::shared_ptr<T> object;
        std::uint32_t generation = 0;
        std::uint32_t next_free = none;
    };

    std::pmr::vector<Slot> slots_;
    std::uint32_t first_free_ = none;
};

}  // namespace dfx::api
