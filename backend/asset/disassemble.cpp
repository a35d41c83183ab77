#include "backend/asset/disassemble.h"

#include <bit>
#include <charconv>
#include <cmath>

#include "backend/asset/program.h"

namespace dfx::asset {
namespace {

/// Words have no type, so this shows an integer wherever the float would be a denormal or a NaN.
std::string constant_text(std::uint32_t word) {
    const auto number = std::bit_cast<float>(word);
    if (!std::isnormal(number)) return std::to_string(static_cast<std::int32_t>(word));
    std::array<char, 32> text{};
    return std::string(text.data(), std::to_chars(text.begin(), text.end(), number).ptr) + 'f';
}

std::string immediate_text(const Program& program, const Instruction& instruction) {
    switch (instruction.op) {
        case Opcode::Const: return constant_text(instruction.imm);
        case Opcode::Load:
        case Opcode::Store:
            return std::string(program.names[instruction.imm]) + '[' + std::to_string(instruction.component) + ']';
        case Opcode::Call: {
            const Import& import = program.imports[instruction.imm];
            const std::string name(import.name);
            return import.attribute.empty() ? name : name + '<' + std::string(import.attribute) + '>';
        }
        default: return std::to_string(instruction.imm);
    }
}

}  // namespace

std::string disassemble(std::string_view program) {
    const Program decoded = decode(program);
    std::string text;
    std::size_t depth = 0;
    for (std::size_t i = 0; i < decoded.code.size(); ++i) {
        const Instruction& instruction = decoded.code[i];
        const OpcodeInfo& opcode = info(instruction.op);
        if (instruction.op == Opcode::EndIf || instruction.op == Opcode::Repeat) --depth;
        text.append(2 * depth, ' ');
        if (opcode.has_value) text += '%' + std::to_string(i) + " = ";
        text += opcode.name;
        if (opcode.has_imm) text += ' ' + immediate_text(decoded, instruction);
        for (int k = 0; k < opcode.operands; ++k) text += " %" + std::to_string(instruction.operands[k]);
        text += '\n';
        if (instruction.op == Opcode::If || instruction.op == Opcode::Loop) ++depth;
    }
    return text;
}

}  // namespace dfx::asset
