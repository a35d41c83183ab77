#pragma once

#include <string>

#include "compiler/source/disk.h"

/// What the commands ask of the operating system, beyond a Disk.
namespace dfx::cli {

/// Returns once the file's contents would survive a power cut. Throws std::system_error.
void flush_to_disk(const Path& file);

/// The folder of the running program.
[[nodiscard]] Path program_folder();

/// Finds a function of a shared library, which stays loaded. Throws std::runtime_error with the loader's words.
[[nodiscard]] void* load_function(const Path& library, const char* name);

/// Does nothing unless the user is at a terminal on a desktop, and says nothing if it fails.
void open_browser(std::string url);

/// Has the next two megabytes of this thread's heap lie in one huge page, where the system allows it. A small build
/// would otherwise spend a sixth of its time faulting them in. Call it once, as the process starts.
void prepare_heap();

}  // namespace dfx::cli
