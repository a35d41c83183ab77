#pragma once

#include "backend/runtime/reload/late_spawn.h"
#include "backend/runtime/reload/saved.h"

namespace dfx::runtime {

/// Is shown each attribute that living particles gain, and may overwrite it.
class Filler {
public:
    virtual ~Filler() = default;
    /// `owner` is what the instance was given with its bindings, and `components` start at the attribute's first.
    virtual void fill(void* owner, const Emitter& emitter, const Variable& attribute, Columns components,
                      std::size_t count) noexcept = 0;
};

/// Brings saved particles into one emitter, matching attributes by name, type and width. If the particles may be taken
/// from their owner and its memory is large enough, they are rearranged where they lie.
class ParticleMove {
public:
    /// Does all that can fail, and counts the particles in `to`, whose emitter must have none. `handles` gives the new
    /// handle for each saved one.
    ParticleMove(const SavedEmitter& from, InstanceState& to, std::uint32_t emitter, Words handles,
                 LateSpawn& late_spawn);

    [[nodiscard]] std::size_t count() const { return count_; }
    /// Such as "gained Color; lost Mass", or empty if everything is as it was.
    [[nodiscard]] std::pmr::string changes() const;

    void commit(Filler* filler) noexcept;

private:
    [[nodiscard]] bool is_identity(const Variable& attribute) const;
    void match_attributes();
    void list_free_ids();
    void move_columns(Columns columns) const;
    void number_particles(Columns columns) const;
    void fill_new_attributes(Columns columns, Filler* filler) const;

    const SavedEmitter& from_;
    InstanceState& to_;
    const Emitter& emitter_;
    Particles& particles_;
    LateSpawn& late_spawn_;
    std::size_t count_;
    std::pmr::vector<Word> handles_;
    std::pmr::vector<bool> is_new_;                    ///< for each column
    std::pmr::vector<ColumnCopy> copies_{to_.memory};  ///< from the saved columns, in the order of the new
    std::pmr::vector<const Variable*> gained_{to_.memory};
    std::pmr::vector<bool> is_carried_;  ///< for each saved attribute
    std::pmr::vector<Word> free_ids_{to_.memory};
    const Routine* spawn_ = nullptr;
    bool is_in_place_ = false;
};

}  // namespace dfx::runtime
