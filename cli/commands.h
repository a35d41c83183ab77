#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/device.h"

/// The commands, apart from how their arguments are parsed. Each returns the process's exit code.
namespace dfx::cli {

enum ExitCode : int { Success = 0, Failure = 1, Usage = 2 };

/// Files or folders; none means the project.
using Paths = std::vector<std::filesystem::path>;

struct BuildArguments {
    Paths paths;
    std::optional<std::filesystem::path> out;
    std::string bundle;  ///< the name of a manifest to write, if any
    bool incremental = false, strip = false, portable = false, json = false;
    unsigned jobs = 0;
};
[[nodiscard]] int run_build(const BuildArguments& arguments);
[[nodiscard]] int run_check(const BuildArguments& arguments);
[[nodiscard]] int run_verify(const BuildArguments& arguments);

struct WatchArguments {
    BuildArguments build;
    std::vector<std::string> include, exclude;
    bool full = false;
    double poll = 0;  ///< seconds between rescans; 0 for the default
};
[[nodiscard]] int run_watch(const WatchArguments& arguments);

struct PreviewArguments {
    Paths paths;
    std::uint16_t port = 0;  ///< 0 for any that is free
    DeviceChoice device = DeviceChoice::Auto;
    bool no_open = false, portable = false, json = false;
};
[[nodiscard]] int run_preview(const PreviewArguments& arguments);

struct PackArguments {
    BuildArguments build;
    std::string file;
};
[[nodiscard]] int run_pack(const PackArguments& arguments);

struct ConsoleArguments {
    std::string file;
};
[[nodiscard]] int run_console(const ConsoleArguments& arguments);

struct InspectArguments {
    std::string file;
    bool facts = false, digest = false, code = false;  ///< none means all
    bool shaders = false;
    bool json = false;
};
[[nodiscard]] int run_inspect(const InspectArguments& arguments);

struct TestArguments {
    std::string kind;  ///< "equivalence" or "coverage"
    Paths paths, tables;
    std::optional<std::size_t> random;
    std::uint64_t seed = 1;
    std::vector<std::string> fixtures, steps;
    std::filesystem::path dump, junit;
    bool quiet = false, json = false;
};
[[nodiscard]] int run_test(const TestArguments& arguments);

struct DecompileArguments {
    std::string file;
};
[[nodiscard]] int run_decompile(const DecompileArguments& arguments);

struct DiffArguments {
    std::string first, second;
    bool json = false;
};
[[nodiscard]] int run_diff(const DiffArguments& arguments);

struct ExplainArguments {
    std::string code;  ///< empty for all
    bool json = false, markdown = false;
};
[[nodiscard]] int run_explain(const ExplainArguments& arguments);

struct ListArguments {
    std::string filter;
    std::optional<std::filesystem::path> markdown;  ///< a folder for reference pages
    bool json = false;
};
[[nodiscard]] int run_list(const ListArguments& arguments);

struct SchemaArguments {
    std::string module;
    bool json = false;
};
[[nodiscard]] int run_schema(const SchemaArguments& arguments);

struct GraphArguments {
    Paths paths;
    bool json = false;
};
[[nodiscard]] int run_graph(const GraphArguments& arguments);

}  // namespace dfx::cli
