#pragma once

#include <chrono>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/child.h"
#include "bench/synthetic_system.h"

/// What the benchmarks of building and editing share: their inputs, their floor and their table.
namespace dfx::bench {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

inline constexpr std::size_t small_lines = 1'230;
inline constexpr std::size_t large_lines = 100 * small_lines;

[[nodiscard]] double milliseconds_since(Clock::time_point start);
/// A save comes to an idle machine, so whatever is compared with one waits as well.
void pause_like_an_author();
void write_file(const fs::path& path, std::string_view bytes);
/// Reuses the buffer's memory, so that a floor does not pay for page faults. Returns a hash of the bytes.
std::uint64_t read_and_hash(const fs::path& path, std::string& buffer);
/// Writes the bytes beside the file, then renames them into its place.
void replace_file(const fs::path& path, std::string_view bytes);

struct Finished {
    double milliseconds = 0;
    double peak_bytes = 0;
    std::string output;
};
/// Runs a program to its end. It must exit with `exit_code` and print `expected`, or its time would be that of some
/// other job.
Finished run(const Command& command, std::string_view expected = "", int exit_code = 0);

class Samples {
public:
    void add(double value) { values_.push_back(value); }
    [[nodiscard]] double median() const;

private:
    std::vector<double> values_;
};

/// The least that any tool must do on a save: read and hash the source and its last output, and replace two files.
class SaveFloor {
public:
    SaveFloor(const fs::path& folder, fs::path source);

    /// In milliseconds.
    double measure();

private:
    fs::path source_, asset_, digest_;
    std::string text_, bytes_;
};

/// A project that holds one generated system.
struct Project {
    Project(const fs::path& parent, std::size_t lines);

    SyntheticSystem system;
    fs::path folder, source;
};

struct Row {
    std::string figure;
    double value;
    std::string_view unit;
    std::string_view yardstick;
    double reference;
    double target;
};
void print_table(std::span<const Row> rows);

}  // namespace dfx::bench
