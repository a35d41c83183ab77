#include "backend/codegen/codegen.h"

#include "backend/asset/program.h"
#include "compiler/ir/optimise.h"

namespace dfx {
namespace {

using asset::Opcode;

constexpr bool same_number(ir::Op op, Opcode opcode) {
    return static_cast<int>(op) == static_cast<int>(opcode);
}
static_assert(same_number(ir::Op::AddF, Opcode::AddF) && same_number(ir::Op::AddI, Opcode::AddI) &&
                  same_number(ir::Op::Select, Opcode::Select) && same_number(ir::Op::If, Opcode::If),
              "from AddF to If, the IR and the bytecode number their operations alike");

asset::Instruction lower(const ir::Instruction& instruction, const ir::Function& function) {
    asset::Instruction lowered{
        static_cast<Opcode>(instruction.op), 0, {instruction.a, instruction.b, instruction.c}, instruction.imm};
    switch (instruction.op) {
        case ir::Op::Const: lowered.op = Opcode::Const; break;
        case ir::Op::End: lowered.op = Opcode::EndIf; break;
        case ir::Op::Carry: lowered.op = Opcode::Carry; break;
        case ir::Op::Loop: lowered.op = Opcode::Loop; break;
        case ir::Op::Next: lowered.op = Opcode::Next; break;
        case ir::Op::Repeat: lowered.op = Opcode::Repeat; break;
        case ir::Op::Get:
        case ir::Op::Set: {
            const ir::Variable& variable = function.variables[instruction.imm];
            if (variable.storage == ir::Storage::Slot) return {.op = Opcode::Slot, .imm = variable.index};
            lowered.op = instruction.op == ir::Op::Get ? Opcode::Load : Opcode::Store;
            lowered.component = static_cast<std::uint8_t>(variable.index);
            lowered.imm = variable.name;
            break;
        }
        default: break;
    }
    return lowered;
}

/// Drops the instructions and names that nothing needs.
void prune(asset::Program& program, const ir::Function& function) {
    constexpr std::uint32_t unused = ~std::uint32_t{0};
    const auto live = asset::find_live(program.code);
    std::vector<std::uint32_t> position(live.size());
    std::vector<std::uint32_t> name_index(function.names.size(), unused);
    program.names.reserve(function.names.size());
    std::uint32_t size = 0;
    for (std::size_t i = 0; i < live.size(); ++i) {
        if (live[i] == 0) continue;
        asset::Instruction instruction = program.code[i];
        for (std::uint32_t& operand : instruction.operands) operand = position[operand];
        if (instruction.op == Opcode::Load || instruction.op == Opcode::Store) {
            std::uint32_t& index = name_index[instruction.imm];
            if (index == unused) {
                index = static_cast<std::uint32_t>(program.names.size());
                program.names.emplace_back(function.names[instruction.imm]);
            }
            instruction.imm = index;
        }
        position[i] = size;
        program.code[size++] = instruction;
    }
    program.code.resize(size);
}

}  // namespace

std::string compile_program(const ir::Function& function) {
    const auto too_large = [] {
        return ProgramTooLarge("a stack may have " + std::to_string(asset::max_instructions) +
                               " instructions, with branches " + std::to_string(ir::max_nesting) + " deep and loops " +
                               std::to_string(ir::max_loop_nesting) + " deep");
    };
    // Leaves room for the unused values that `prune` drops.
    const auto optimised = ir::optimise(function, 4 * asset::max_instructions);
    if (!optimised) throw too_large();

    asset::Program program{.slots = function.slots};
    for (const ir::Import& import : function.imports) {
        if (import.arguments > asset::max_call_words || import.results > asset::max_call_words) {
            throw ProgramTooLarge("'" + import.name + "' passes more than " + std::to_string(asset::max_call_words) +
                                  " numbers");
        }
        program.imports.push_back({import.name, import.attribute, import.arguments, import.results});
    }
    program.code.resize(optimised->size());
    for (std::size_t i = 0; i < optimised->size(); ++i) program.code[i] = lower((*optimised)[i], function);
    prune(program, function);
    if (program.code.size() > asset::max_instructions) throw too_large();
    return asset::encode(program);
}

}  // namespace dfx
