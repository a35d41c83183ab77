#pragma once

#include <cstddef>
#include <cstdint>

#include "dfx.h"

/// All that the executor asks of a graphics API. libdfx_gpu implements it, and may have another C++ library than its
/// caller, so only plain types cross and nothing throws.
///
/// Commands run in the order in which they are given, each after all that came before on the queue.
struct dfx_gpu {  // NOLINT(readability-identifier-naming): the C name
    /// Rises with any change of this class.
    static constexpr std::uint32_t this_version = 1;
    /// What every Vulkan device lets a shader's table hold.
    static constexpr std::size_t max_table_bytes = 16384;
    static constexpr std::size_t table_alignment = 256;

    enum class Memory : std::uint8_t {
        Device,
        Tables,   ///< the host writes it, and shaders read it
        Staging,  ///< for copies in either direction
    };

    struct Buffer {
        std::uint64_t handle;   ///< the API's own
        std::uint64_t address;  ///< as shaders see it
        void* mapped;           ///< null for `Device`
    };
    struct Pipeline {};

    /// In bytes.
    struct Copy {
        std::uint64_t from, to, size;
    };
    struct Position {
        const Buffer* buffer;
        std::uint64_t offset;
    };

    [[nodiscard]] virtual std::uint32_t version() const noexcept = 0;
    [[nodiscard]] virtual const char* name() const noexcept = 0;
    /// Why the last call that failed did. After DFX_DEVICE_LOST, all that can fail do.
    [[nodiscard]] virtual const char* error() const noexcept = 0;

    [[nodiscard]] virtual dfx_status make_buffer(std::uint64_t size, Memory memory, const Buffer** buffer) noexcept = 0;
    /// From a compute shader whose only binding is its table, a uniform buffer.
    [[nodiscard]] virtual dfx_status make_pipeline(const char* glsl, const Pipeline** pipeline) noexcept = 0;
    // These last until the device has done all that it has been asked to so far.
    virtual void drop(const Buffer* buffer) noexcept = 0;
    virtual void drop(const Pipeline* pipeline) noexcept = 0;

    virtual void copy(const Buffer& from, const Buffer& to, const Copy* copies, std::uint32_t count) noexcept = 0;
    virtual void fill(Position start, std::uint64_t size, std::uint32_t word) noexcept = 0;
    /// `groups` is where the numbers of workgroups along three axes lie.
    virtual void dispatch(const Pipeline& pipeline, Position table, Position groups) noexcept = 0;

    /// Starts the commands so far. Tickets count up from 1; with nothing to start, it gives the last one again.
    [[nodiscard]] virtual dfx_status submit(std::uint64_t* ticket) noexcept = 0;
    /// Waits for the ticket, which may be 0, and gives the last that has finished.
    [[nodiscard]] virtual dfx_status wait(std::uint64_t ticket, std::uint64_t* finished) noexcept = 0;

protected:
    ~dfx_gpu() = default;
};
