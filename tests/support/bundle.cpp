#include "tests/support/bundle.h"

#include <algorithm>
#include <stdexcept>

namespace dfx::test {

Bundle::Bundle(std::string_view name, std::string_view text) {
    constexpr std::string_view heading = "// file: ";
    if (!text.starts_with(heading)) files.push_back({std::string(name)});
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        portable |= line == "// portable";
        if (line.starts_with(heading)) {
            files.push_back({std::string(line.substr(heading.size()))});
        } else {
            files.back().text.append(line).append("\n");
        }
    }
}

void Bundle::put_into(Project& project) const {
    for (const File& file : files) project.put(file.name, file.text);
}

std::string read_file(const Path& file) {
    const std::optional<Bytes> bytes = system_disk().read(file, asset::largest_size);
    if (!bytes) throw std::runtime_error("there is no file " + file.string());
    return std::string(bytes->view);
}

std::vector<Path> files_below(const Path& folder) {
    std::vector<Path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace dfx::test
