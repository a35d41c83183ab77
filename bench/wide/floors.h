#pragma once

#include "bench/wide/job.h"

/// The floors that need no world. docs/performance.md says what each does.
namespace dfx::bench::floors {

extern const Floor start;
/// Each of these begins by starting a process.
extern const Floor start_sources, start_asset, start_all, start_save, start_write;
/// These are for calls within a process.
extern const Floor asset, assets, all;
/// A peer of all that compiles a project.
extern const Floor check;

}  // namespace dfx::bench::floors
