#include "compiler/plan/placeholders.h"

namespace dfx {

std::string_view stack_context(StackKind stack) {
    return stack >= StackKind::ParticleSpawn ? "Particles" : stack >= StackKind::EmitterSpawn ? "Emitter" : "System";
}

std::string in_stack(std::string_view name, StackKind stack) {
    if (namespace_of(name) != Namespace::StackContext) return std::string(name);
    return std::string(stack_context(stack)).append(name.substr(name.find('.')));
}

std::string in_node(std::string_view name, std::string_view node) {
    constexpr std::string_view placeholder = ".Module.";
    std::string result(name);
    if (const std::size_t at = name.find(placeholder); at != std::string_view::npos)
        result.replace(at + 1, placeholder.size() - 2, node);
    return result;
}

}  // namespace dfx
