#pragma once

#include <memory>
#include <memory_resource>
#include <new>

#include "backend/runtime/jobs.h"
#include "dfx.h"

namespace dfx::api {

/// The host's allocator, or else operator new.
class HostMemory final : public std::pmr::memory_resource {
public:
    explicit HostMemory(const dfx_allocator& allocator) : allocator_(allocator) {}

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        if (allocator_.allocate == nullptr) return std::pmr::new_delete_resource()->allocate(size, alignment);
        void* const memory = allocator_.allocate(allocator_.user, at_least_one(size), alignment);
        if (memory == nullptr) throw std::bad_alloc();
        return memory;
    }

    void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override {
        if (allocator_.release == nullptr) return std::pmr::new_delete_resource()->deallocate(memory, size, alignment);
        allocator_.release(allocator_.user, memory, at_least_one(size), alignment);
    }

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    /// Many allocators answer a size of 0 with null.
    static std::size_t at_least_one(std::size_t size) { return size == 0 ? 1 : size; }

    dfx_allocator allocator_;
};

class HostJobs final : public runtime::Jobs {
public:
    explicit HostJobs(const dfx_jobs& jobs) : jobs_(jobs) {}

    [[nodiscard]] unsigned parts() const override { return jobs_.parts; }
    void run(Task task, void* context) override { jobs_.run(jobs_.user, task, context, jobs_.parts); }

private:
    dfx_jobs jobs_;
};

}  // namespace dfx::api
