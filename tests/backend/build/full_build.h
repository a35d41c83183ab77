#pragma once

#include <gtest/gtest.h>

#include "tests/support/project.h"

namespace dfx::test {

/// Holds a build's report, and what it left on disk, against a full build of the same source.
inline void expect_as_full_build(Project& project, const Report& report) {
    const Report full = project.check(report.source);
    EXPECT_EQ(rendered(report.diagnostics), rendered(full.diagnostics));
    EXPECT_EQ(report.inputs.files, full.inputs.files);
    EXPECT_EQ(report.inputs.names, full.inputs.names);
    ASSERT_EQ(report.mode == Report::Mode::Failed, full.mode == Report::Mode::Failed);
    if (full.mode == Report::Mode::Failed) return;
    EXPECT_TRUE(project.get(report.asset) == full.asset_bytes);
    EXPECT_TRUE(project.get(report.digest) == full.digest_bytes);
}

}  // namespace dfx::test
