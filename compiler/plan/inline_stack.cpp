#include <algorithm>
#include <numeric>
#include <span>

#include "compiler/plan/plan.h"

namespace dfx::plan {
namespace {

using ir::Op;

constexpr std::uint32_t unmapped = ~0U;

class Inliner {
public:
    explicit Inliner(const Stack& stack) : stack_(stack), first_of_(stack.variables.size(), unmapped) {}

    ir::Function run() && {
        function_.slots = static_cast<std::uint32_t>(stack_.values.size());
        function_.variables.reserve(function_.slots + 256);
        for (std::uint32_t slot = 0; slot < function_.slots; ++slot)
            function_.variables.push_back({ir::Storage::Slot, 0, slot});
        for (const Statement& statement : stack_.statements) {
            if (statement.disabled) continue;
            if (statement.target) {
                assign(variable(*statement.target), statement.value);
            } else {
                invoke(*statement.value.call);
            }
        }
        return std::move(function_);
    }

private:
    ir::Value append(const ir::Instruction& instruction) {
        function_.code.push_back(instruction);
        return static_cast<ir::Value>(function_.code.size() - 1);
    }

    std::uint32_t locals(std::uint32_t count) {
        function_.variables.resize(function_.variables.size() + count);
        return static_cast<std::uint32_t>(function_.variables.size()) - count;
    }

    /// Variables are numbered as the code meets them, so that equal structure gives equal functions.
    std::uint32_t variable(std::uint32_t index) {
        if (first_of_[index] != unmapped) return first_of_[index];
        const StackVariable& named = stack_.variables[index];
        const std::uint32_t first = first_of_[index] = locals(named.type.width());
        if (named.storage == ir::Storage::Local) return first;
        const auto name = static_cast<std::uint32_t>(function_.names.size());
        function_.names.push_back(named.name);
        for (std::uint32_t i = 0; i < named.type.width(); ++i)
            function_.variables[first + i] = {named.storage, name, i};
        return first;
    }

    void assign(std::uint32_t target, const Value& value) {
        const std::uint32_t source = value.mode == Value::Mode::Link   ? variable(value.index)
                                     : value.mode == Value::Mode::Call ? invoke(*value.call)
                                                                       : value.index;
        for (std::uint32_t i = 0; i < value.type.width(); ++i) {
            ir::Value part = value.mode == Value::Mode::Constant
                                 ? append({.op = Op::Const, .imm = i < value.words.size() ? value.words[i] : 0})
                                 : append({.op = Op::Get, .imm = source + i});
            if (value.to_float) part = append({Op::IntToFloat, part});
            append({.op = Op::Set, .a = part, .imm = target + i});
        }
    }

    /// Returns the first variable of the result.
    std::uint32_t invoke(const Invocation& call) {
        const Routine& routine = *call.routine;
        std::vector<std::uint32_t> mapped(routine.variables, unmapped);
        const auto map = [&](std::uint32_t from, std::uint32_t count, std::uint32_t to) {
            std::iota(mapped.begin() + from, mapped.begin() + from + count, to);
            return to;
        };
        for (const Routine::Input& input : routine.inputs) {
            const Value& value = std::ranges::lower_bound(call.arguments, input.index, {}, &Argument::input)->value;
            assign(map(input.variable, input.type.width(), locals(input.type.width())), value);
        }
        for (std::size_t i = 0; i < routine.ports.size(); ++i) {
            const Routine::Port& port = routine.ports[i];
            if (call.ports[i] != Invocation::no_variable)
                map(port.variable, port.type.width(), variable(call.ports[i]));
        }
        if (routine.salt) map(*routine.salt, 1, call.salt_slot);
        const std::uint32_t width = routine.result.is_known() ? routine.result.width() : 0;
        const std::uint32_t result = map(routine.result_variable, width, locals(width));

        const auto base = static_cast<ir::Value>(function_.code.size());
        function_.code.insert(function_.code.end(), routine.code.begin(), routine.code.end());
        for (ir::Instruction& step : std::span(function_.code).subspan(base)) {
            const int operands = ir::operand_count(step.op);
            step.a += operands > 0 ? base : 0;
            step.b += operands > 1 ? base : 0;
            step.c += operands > 2 ? base : 0;
            if (step.op == Op::Get || step.op == Op::Set) {
                if (mapped[step.imm] == unmapped) mapped[step.imm] = locals(1);
                step.imm = mapped[step.imm];
            } else if (step.op == Op::Call) {
                step.imm = import(routine.imports[step.imm]);
            }
        }
        return result;
    }

    std::uint32_t import(const ir::Import& wanted) {
        auto found = std::ranges::find(function_.imports, wanted);
        if (found == function_.imports.end()) found = function_.imports.insert(found, wanted);
        return static_cast<std::uint32_t>(found - function_.imports.begin());
    }

    const Stack& stack_;
    std::vector<std::uint32_t> first_of_;
    ir::Function function_;
};

}  // namespace

ir::Function inline_stack(const Stack& stack) {
    return Inliner(stack).run();
}

}  // namespace dfx::plan
