#include "backend/gpu/interface_store.h"

namespace dfx::gpu {
namespace {

using runtime::Family;
using runtime::Function;
using runtime::Interface;

constexpr std::size_t planes_of_an_attribute = 4;

void describe_cells(const runtime::GridShape& shape, Table& table, std::size_t entry) {
    table.set(entry, 1, {shape.cells[0], shape.cells[1], shape.cells[2]});
}

}  // namespace

Pointer InterfaceStore::room(Copy& copy, std::size_t words) {
    if (!copy.buffer || copy.words < words) {
        copy.buffer = queue_.make_buffer(words);
        copy.words = words;
    }
    return {copy.buffer.get()};
}

Pointer InterfaceStore::new_plane(Copy& copy, std::size_t number, std::size_t cells) {
    return {copy.planes.emplace(number, queue_.make_buffer(2 * cells + 1)).first->second.get()};
}

InterfaceStore::Copy& InterfaceStore::array(const runtime::Array& host, Copy& copy) {
    if (copy.version == host.version) return copy;
    queue_.write(room(copy, host.words().size()), host.words());
    copy.version = host.version;
    copy.is_newer = false;
    return copy;
}

InterfaceStore::Copy& InterfaceStore::grid(const runtime::Grid& host, Copy& copy) {
    if (copy.version == host.version) return copy;
    copy.planes.clear();
    for (std::size_t i = 0; i < host.planes.size(); ++i) {
        const runtime::WordBuffer& cells = host.planes[i].previous;
        if (cells.size() == 0) continue;
        const Pointer plane = new_plane(copy, i, cells.size());
        queue_.write(plane, {cells.data(), cells.size()});
        queue_.copy({plane}, {plane + cells.size() + 1}, cells.size());
    }
    copy.version = host.version;
    copy.is_newer = false;
    return copy;
}

InterfaceStore::Copy& InterfaceStore::neighbors(const runtime::NeighborGrid& host, Copy& copy) {
    if (copy.version == host.version) return copy;
    const std::size_t cells = host.shape.size();
    const Pointer counts = room(copy, cells * (1 + host.shape.slots));
    if (host.used_cells.empty()) {
        queue_.fill(counts, cells, 0);
        queue_.fill(counts + cells, cells * host.shape.slots, ~Word{0});
    } else {
        queue_.write(counts, host.counts);
        queue_.write(counts + cells, host.slots);
    }
    copy.version = host.version;
    copy.is_newer = false;
    return copy;
}

void InterfaceStore::describe_grid(const runtime::Site& site, const Function& function, const Interface& target,
                                   Table& table, std::size_t entry) {
    const runtime::Grid& host = site.instance.grids[target.object];
    describe_cells(host.shape, table, entry);
    if (function.role != Function::Role::UsesPlanes) return;
    if (!host.shape.is_allowed()) {
        if (function.is_ordered) site.instance.refuse(runtime::Limit::GridSize);
        return;
    }
    Copy& copy = grid(host, copies_[&target]);
    const std::size_t cells = host.shape.size();
    const bool clears = site.clears_before_writing(target);
    table.set(entry + 1, 0, {clears});
    const std::size_t components = function.is_ordered ? function.arguments - 1 - target.type.width : function.results;
    for (std::size_t k = 0; k < components; ++k) {
        const std::size_t number = function.number * planes_of_an_attribute + k;
        if (function.is_ordered && !copy.planes.contains(number))
            queue_.fill(new_plane(copy, number, cells), 2 * cells + 1, 0);
        const auto plane = copy.planes.find(number);
        if (plane == copy.planes.end()) continue;
        const Pointer current{plane->second.get()};
        table.set(entry + 2, 2 * k, function.is_ordered ? current : current + cells + 1);
        const auto is_it = [&](const WrittenPlane& known) { return known.current.buffer == current.buffer; };
        if (!function.is_ordered || std::ranges::any_of(written_, is_it)) continue;
        if (clears) queue_.fill(current, cells + 1, 0);
        written_.push_back({current, cells, clears});
        copy.is_newer = true;
    }
}

void InterfaceStore::describe_neighbors(const runtime::Site& site, const Function& function, const Interface& target,
                                        Table& table, std::size_t entry) {
    const runtime::NeighborGrid& host = site.instance.neighbor_grids[target.object];
    describe_cells(host.shape, table, entry);
    table.set(entry + 1, 0, {host.shape.slots});
    if (function.role != Function::Role::UsesSlots) return;
    if (!host.shape.is_allowed()) {
        if (function.is_ordered) site.instance.refuse(runtime::Limit::GridSize);
        return;
    }
    if (function.is_ordered) site.begin_adding(target);
    Copy& copy = neighbors(host, copies_[&target]);
    copy.is_newer |= function.is_ordered;
    const Pointer counts{copy.buffer.get()};
    table.set(entry + 1, 1, {host.shape.size(), host.shape.size() * host.shape.slots});
    table.set(entry + 2, 0, counts);
    table.set(entry + 2, 2, counts + host.shape.size());
}

bool InterfaceStore::describe(const runtime::Site& site, const Function& function, const Interface& target,
                              Table& table, std::size_t entry) {
    const runtime::InstanceState& instance = site.instance;
    if (target.type.family == Family::Grid) describe_grid(site, function, target, table, entry);
    if (target.type.family == Family::NeighborGrid) describe_neighbors(site, function, target, table, entry);
    if (target.type.family == Family::Array) {
        const runtime::Array& host = instance.arrays[target.object];
        Copy& copy = array(host, copies_[&target]);
        copy.is_newer |= function.is_ordered;
        table.set(entry, 1, {host.words().size() / target.type.width});
        table.set(entry, 2, Pointer{copy.buffer.get()});
    }
    if (target.type.family == Family::Texture) {
        const auto* const host = instance.bindings != nullptr ? instance.bindings->texture(target.key) : nullptr;
        if (host == nullptr) return false;
        table.set(entry, 1, {host->width, host->height});
        table.set(entry + 1, 0, Pointer{(copies_[&target].buffer = executor_.texture(*host)).get()});
    }
    return true;
}

void InterfaceStore::finish_run() {
    for (const auto& [current, cells, was_cleared] : written_) {
        const Pointer previous = current + cells + 1;
        if (!was_cleared) {
            queue_.copy({current}, {previous}, cells);
            continue;
        }
        Table table(4);
        table.set(0, 0, current);
        table.set(0, 2, previous);
        table.set(1, 0, {cells});
        queue_.dispatch(executor_.housekeeping("finish_plane"), table, queue_.scratch(Queue::groups_for(cells)));
    }
}

std::vector<Word> InterfaceStore::read(Pointer from, std::size_t words) {
    const auto found = std::make_shared<std::vector<Word>>(words);
    queue_.read(from, words, [found](const Word* arrived) { std::copy_n(arrived, found->size(), found->begin()); });
    queue_.finish();
    return std::move(*found);
}

void InterfaceStore::fetch(runtime::InstanceState& instance, const Interface& target) {
    const auto found = copies_.find(&target);
    if (found == copies_.end() || !found->second.is_newer) return;
    Copy& copy = found->second;
    // If the host has changed its own since, that was a reset or new elements, and stands.
    if (target.type.family == Family::Array) {
        runtime::Array& host = instance.arrays[target.object];
        if (copy.version != host.version) return;
        std::ranges::copy(read({copy.buffer.get()}, host.words().size()), host.change().begin());
        copy.version = host.version;
    } else if (target.type.family == Family::Grid) {
        runtime::Grid& host = instance.grids[target.object];
        if (copy.version != host.version) return;
        for (const auto& [number, buffer] : copy.planes) {
            const std::vector<Word> cells = read({buffer.get()}, host.shape.size());
            const runtime::Grid::Plane& plane = host.plane(number);
            for (const runtime::WordBuffer* side : {&plane.previous, &plane.current})
                std::ranges::copy(cells, side->data());
        }
    } else {
        runtime::NeighborGrid& host = instance.neighbor_grids[target.object];
        if (copy.version != host.version) return;
        host.allocate();
        const std::vector<Word> words = read({copy.buffer.get()}, host.counts.size() + host.slots.size());
        std::copy_n(words.begin(), host.counts.size(), host.counts.begin());
        std::copy_n(words.begin() + std::ssize(host.counts), host.slots.size(), host.slots.begin());
        host.used_cells.clear();
        for (Word cell = 0; cell < host.counts.size(); ++cell) {
            if (host.counts[cell] > 0) host.used_cells.push_back(cell);
        }
    }
    copy.is_newer = false;
}

}  // namespace dfx::gpu
