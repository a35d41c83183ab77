#include "backend/gpu/symbols.h"

#include "backend/gpu/operations.h"

namespace dfx::gpu::symbols {

std::uint32_t Listing::add(std::string_view type, std::string_view form,
                           std::initializer_list<std::uint32_t> operands) {
    lines_.push_back({type, std::string(form), operands});
    return static_cast<std::uint32_t>(lines_.size() - 1);
}

std::uint32_t Listing::add_word(std::uint32_t word) {
    return add(type_name<std::uint32_t>, glsl_word(word));
}

std::string Listing::body(std::uint32_t result) const {
    const auto name = [](std::size_t number) { return "x" + std::to_string(number); };
    std::vector<bool> is_needed(lines_.size());
    is_needed[result] = true;
    std::string text = "    return " + name(result) + ";\n";
    for (std::size_t i = lines_.size(); i-- > 0;) {
        if (!is_needed[i]) continue;
        std::string value = lines_[i].form;
        for (const std::uint32_t operand : lines_[i].operands) {
            is_needed[operand] = true;
            value.replace(value.find('$'), 1, name(operand));
        }
        text.insert(0, "    " + std::string(lines_[i].type) + " " + name(i) + " = " + value + ";\n");
    }
    return text;
}

}  // namespace dfx::gpu::symbols
