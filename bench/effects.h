#pragma once

#include <chrono>
#include <initializer_list>
#include <stdexcept>
#include <string>

#include "tests/support/bundle.h"

namespace dfx::bench {

/// The asset of a system in this folder, which may use those modules. Each edit replaces a text wherever it stands.
inline std::string build_effect(const std::string& system, std::initializer_list<std::string> modules = {},
                                std::initializer_list<std::pair<std::string, std::string>> edits = {}) {
    test::Project project;
    for (const std::string& file : modules) project.put(file, test::read_file(BENCH_FOLDER "/" + file));
    std::string text = test::read_file(BENCH_FOLDER "/" + system);
    for (const auto& [before, after] : edits) {
        for (std::size_t at = 0; (at = text.find(before, at)) != std::string::npos; at += after.size())
            text.replace(at, before.size(), after);
    }
    project.put(system, text);
    Report report = project.check(system);
    if (report.mode == Report::Mode::Failed) throw std::runtime_error(test::rendered(report.diagnostics));
    return std::move(report.asset_bytes);
}

template <class Work>
double nanoseconds(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace dfx::bench
