#pragma once

#include <map>

#include "backend/gpu/executor.h"
#include "backend/runtime/interfaces/call.h"

namespace dfx::gpu {

/// The copies that a device has of one instance's arrays, grids and textures. Each is made when a shader first needs
/// it, and again when the host's has changed.
class InterfaceStore {
public:
    explicit InterfaceStore(Executor& executor) : executor_(executor), queue_(executor.queue()) {}

    void begin_run() { written_.clear(); }
    /// Fills in the entries of a call's site as shaders/interfaces.glsl takes them, but for the first word. Returns
    /// whether the call is to be made.
    bool describe(const runtime::Site& site, const runtime::Function& function, const runtime::Interface& target,
                  Table& table, std::size_t entry);
    /// After the run: makes what it wrote to grids readable.
    void finish_run();

    /// Brings the host's copy up to date.
    void fetch(runtime::InstanceState& instance, const runtime::Interface& target);

private:
    struct Copy {
        std::optional<std::uint64_t> version;  ///< of the host's object, when the two were last the same
        bool is_newer = false;
        /// An array's elements; a neighbour grid's counts and then its slots; a texture's pixels.
        Buffer buffer;
        std::size_t words = 0;
        /// A grid's planes by number: the current cells, a word that marks a write, and the previous cells.
        std::map<std::size_t, Buffer> planes;
    };

    struct WrittenPlane {
        Pointer current;
        std::size_t cells;
        bool was_cleared;
    };

    Pointer room(Copy& copy, std::size_t words);
    Pointer new_plane(Copy& copy, std::size_t number, std::size_t cells);
    Copy& array(const runtime::Array& host, Copy& copy);
    Copy& grid(const runtime::Grid& host, Copy& copy);
    Copy& neighbors(const runtime::NeighborGrid& host, Copy& copy);
    void describe_grid(const runtime::Site& site, const runtime::Function& function, const runtime::Interface& target,
                       Table& table, std::size_t entry);
    void describe_neighbors(const runtime::Site& site, const runtime::Function& function,
                            const runtime::Interface& target, Table& table, std::size_t entry);
    [[nodiscard]] std::vector<Word> read(Pointer from, std::size_t words);

    Executor& executor_;
    Queue& queue_;
    std::map<const runtime::Interface*, Copy> copies_;
    std::vector<WrittenPlane> written_;
};

}  // namespace dfx::gpu
