#include "backend/asset/program.h"

namespace dfx::asset {

std::pmr::vector<std::uint8_t> find_live(std::span<const Instruction> code, std::pmr::memory_resource* memory) {
    // What an instruction needs besides its operands; its own position stands for nothing.
    struct Needs {
        std::uint32_t region;
        std::uint32_t partner;
    };
    std::pmr::vector<Needs> needs(code.size(), memory);
    std::pmr::vector<std::uint32_t> stack(memory);
    for (std::uint32_t i = 0; i < code.size(); ++i) {
        const Opcode op = code[i].op;
        needs[i] = {stack.empty() || is_input(op) ? i : stack.back(), i};
        if (op < Opcode::Argument) continue;
        if (op == Opcode::If || op == Opcode::Loop) {
            stack.push_back(i);
        } else if (op == Opcode::EndIf || op == Opcode::Repeat) {
            needs[stack.back()].partner = i;
            stack.pop_back();
        } else if (op == Opcode::Next) {
            needs[code[i].operands[0]].partner = i;
        }
    }

    // One backward sweep does nearly all of it; only a loop can make something live that the sweep has passed.
    std::pmr::vector<std::uint8_t> live(code.size(), memory);
    for (auto sweep = static_cast<std::uint32_t>(code.size()); sweep-- > 0;) {
        const Opcode op = code[sweep].op;
        if (op == Opcode::Store || op == Opcode::Call || op == Opcode::Argument) live[sweep] = 1;
        if (live[sweep] == 0) continue;
        const auto need = [&](std::uint32_t i) {
            if (i > sweep && live[i] == 0) stack.push_back(i);
            live[i] = 1;
        };
        for (std::uint32_t i = sweep;; stack.pop_back()) {
            const int operands = info(code[i].op).operands;
            for (int k = 0; k < 3; ++k) need(k < operands ? code[i].operands[k] : i);
            need(needs[i].region);
            need(needs[i].partner);
            if (stack.empty()) break;
            i = stack.back();
        }
    }
    return live;
}

}  // namespace dfx::asset
