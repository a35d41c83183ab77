#include "backend/gpu/glsl.h"

#include <algorithm>
#include <utility>

#pragma GCC diagnostic ignored "-Woverlength-strings"

namespace dfx::gpu {

std::string_view glsl_file(std::string_view name) {
    struct File {
        std::string_view name, text;
    };
    static constexpr File files[] = {
#include "backend/gpu/shaders.inc"
    };
    return std::ranges::find(files, name, &File::name)->text;
}

std::string glsl_preamble(std::size_t table_entries) {
    std::string text =
        "#version 450\n"
        "#extension GL_EXT_buffer_reference : require\n"
        "#extension GL_EXT_buffer_reference_uvec2 : require\n"
        "#extension GL_EXT_spirv_intrinsics : require\n\n";
    text.append("const uint table_size = ").append(std::to_string(table_entries)).append("u;\n");
    return text.append(glsl_file("layout")).append("\n").append(glsl_file("common")).append("\n");
}

}  // namespace dfx::gpu
