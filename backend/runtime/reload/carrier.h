#pragma once

#include "backend/runtime/reload/by_name.h"
#include "backend/runtime/reload/saved.h"

namespace dfx::runtime {

/// Carries all of a saved state but its particles into an instance of any version, one part at a time.
///
/// A value is merged three ways: what it is, what the old version declares and what the new one does. An edit to the
/// declaration wins unless an update stack has since moved the value on, and then it is state.
class Carrier {
public:
    /// `declared` is the `declared_instance` of the version that `to` plays. All three must outlive the carrier.
    Carrier(const Saved& from, const InstanceState& declared, InstanceState& to);

    /// The saved emitter with the name of this one, if it had started.
    [[nodiscard]] const SavedEmitter* source(std::uint32_t emitter) const { return sources_[emitter]; }
    /// Why an emitter that has a source cannot carry over; empty if it can.
    [[nodiscard]] std::string_view refusal(std::uint32_t index) const;
    /// Whether the handle is that of a grid which is new or has been given another size.
    [[nodiscard]] bool is_blank_grid(Word handle) const;
    /// For each saved handle the new one, or 0.
    [[nodiscard]] Words handles() const { return handles_; }

    /// The clock, the owner's movement, and the engine's, user and system variables.
    void carry_system();
    /// Its variables and counters.
    void carry_emitter(std::uint32_t index);
    /// The events of the last tick, which some handlers hear only in the next.
    void carry_events(std::uint32_t emitter);
    /// Throws asset::InvalidAsset if what was saved does not fit the interface's type.
    void carry_interface(Word handle);

private:
    void match(Word old_handle, Word handle);
    void match_interfaces();
    [[nodiscard]] Word converted(const SavedVariable& variable, Word word) const;
    [[nodiscard]] bool takes_declared(const Variable& variable, const SavedVariable& saved) const;
    void carry_variables(const Scope& scope, const std::pmr::vector<SavedVariable>& saved, bool is_declared);
    [[nodiscard]] bool is_resized(const Interface& grid, const SavedInterface& saved) const;
    void carry_array(const Interface& described, const SavedInterface& saved);
    void carry_grid(const Interface& described, const SavedInterface& saved);

    const Saved& from_;
    const InstanceState& declared_;
    InstanceState& to_;
    const Effect& effect_ = *to_.effect;
    /// Within one version nothing has been edited, whatever the host's functions answer today.
    const bool is_other_version_ = from_.version != effect_.checksum;
    const std::pmr::vector<bool> is_updated_ = list_updated_words(effect_, to_.memory);
    std::pmr::vector<const SavedEmitter*> sources_{to_.memory};
    std::pmr::vector<Word> handles_{to_.memory};
    std::pmr::vector<const SavedInterface*> interface_sources_{to_.memory};  ///< by new handle

    /// The worst that has happened to a grid of each emitter, and last of the system.
    enum class Blank : std::uint8_t { None, New, Resized };
    std::pmr::vector<Blank> blanks_{to_.memory};
};

}  // namespace dfx::runtime
