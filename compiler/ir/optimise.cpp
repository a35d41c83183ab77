#include "compiler/ir/optimise.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/values.h"

namespace dfx::ir {
namespace {

constexpr Value none = ~Value{0};

bool opens(Op op) {
    return op == Op::If || op == Op::Block || op == Op::Loop;
}

/// Follows what each variable holds through the code.
///
/// Each open `Block` or `Loop` has a hidden flag variable, which an `Exit` clears. Once the innermost flag is no longer
/// known to be set, the code that follows is put under a guard: an `If` on that flag. Guards follow one another rather
/// than nest, so many exits cost no more than many branches.
class Optimiser {
public:
    explicit Optimiser(const Function& function)
        : function_(function),
          values_(function.code.size() / 2),  // most of the input is Get and Set
          value_of_(function.code.size()),
          variables_(function.variables.size()) {}

    std::optional<std::vector<Instruction>> run(std::size_t limit) && {
        if (!survey()) return std::nullopt;
        for (; at_ < function_.code.size(); ++at_) {
            translate(function_.code[at_]);
            if (values_.size() > limit) return std::nullopt;
        }
        for (std::uint32_t variable = 0; variable < function_.variables.size(); ++variable) {
            const State& state = variables_[variable];
            if (function_.variables[variable].storage == Storage::Lane && state.value != none &&
                state.value != state.initial) {
                values_.append({.op = Op::Set, .a = state.value, .imm = variable});
            }
        }
        return std::move(values_).finish();
    }

private:
    struct State {
        Value value = none;  ///< none until it is first set
        Value initial = none;
        std::uint32_t arm = 0;        ///< the innermost open arm that has set it
        std::uint32_t last_read = 0;  ///< the position of its last `Get`
        Value otherwise = none;       ///< during a merge, what the second arm left in it
    };

    struct Undo {
        std::uint32_t variable;
        Value value;
        std::uint32_t arm;
    };

    struct Change {
        std::uint32_t variable;
        Value value;
    };

    /// Code that only some lanes run, or a loop's body.
    struct Arm {
        std::uint32_t id;
        Value lanes;
        std::size_t first_undo;
    };

    /// An open `If`, `Block` or `Loop` of the input.
    struct Frame {
        Op op;
        Value condition = none;        ///< of an `If`
        Value guard = none;            ///< the condition of the guard that is open directly inside it
        std::size_t first_change = 0;  ///< where the changes of an `If` start
        Value first_value = 0;         ///< where the carries of a `Loop` start
        std::size_t first_else_change = 0;
        bool has_else = false;
    };

    /// Checks the nesting, makes room for the flags and notes where each variable is last read.
    bool survey() {
        std::vector<Op> open;
        std::size_t loops = 0;
        std::size_t deepest = 0;
        for (std::uint32_t i = 0; i < function_.code.size(); ++i) {
            const Instruction& instruction = function_.code[i];
            if (instruction.op == Op::Get) {
                variables_[instruction.imm].last_read = i;
            } else if (opens(instruction.op)) {
                open.push_back(instruction.op);
                deepest = std::max(deepest, open.size());
                if (instruction.op == Op::Loop && ++loops > max_loop_nesting) return false;
            } else if (instruction.op == Op::End) {
                if (open.back() == Op::Loop) --loops;
                open.pop_back();
            }
        }
        variables_.resize(variables_.size() + deepest);
        return deepest <= max_nesting;
    }

    void translate(const Instruction& instruction) {
        const auto& [op, a, b, c, imm] = instruction;
        switch (op) {
            case Op::Const: value_of_[at_] = values_.constant(imm); break;
            case Op::Get: value_of_[at_] = get(imm); break;
            case Op::Set: set(imm, value_of_[a]); break;
            case Op::Argument: break;
            case Op::Call: call(imm); break;
            case Op::Result: value_of_[at_] = value_of_[a] + 1 + imm; break;
            case Op::If: begin_if(value_of_[a]); break;
            case Op::Else: begin_else(); break;
            case Op::Block: begin_block(); break;
            case Op::Loop: begin_loop(); break;
            case Op::End: end(); break;
            case Op::Exit:
                for (std::uint32_t level = 0; level <= imm; ++level) set(flag(level), Values::zero);
                skip_rest_of_arm();
                break;
            default: {
                const int count = operand_count(op);
                value_of_[at_] =
                    values_.pure({op, value_of_[a], count > 1 ? value_of_[b] : Values::zero,
                                  count > 2 ? value_of_[c] : Values::zero, op == Op::SampleCurve ? imm : 0});
            }
        }
    }

    Value get(std::uint32_t variable) {
        State& state = variables_[variable];
        if (state.value != none) return state.value;
        if (state.initial == none) {
            const bool is_local = is_flag(variable) || function_.variables[variable].storage == Storage::Local;
            state.initial = is_local ? Values::zero : values_.append({.op = Op::Get, .imm = variable});
        }
        return state.initial;
    }

    void set(std::uint32_t variable, Value value) {
        State& state = variables_[variable];
        if (state.arm != arms_.back().id) undo_.push_back({variable, state.value, state.arm});
        state.arm = arms_.back().id;
        state.value = value;
    }

    /// The flag of the innermost `Block` or `Loop` if `level` is 0, and so on.
    [[nodiscard]] std::uint32_t flag(std::uint32_t level) const {
        return static_cast<std::uint32_t>(function_.variables.size()) + flags_ - 1 - level;
    }

    [[nodiscard]] bool is_flag(std::uint32_t variable) const { return variable >= function_.variables.size(); }

    /// Whether code that is still to run may read the variable.
    [[nodiscard]] bool matters(std::uint32_t variable) const {
        if (is_flag(variable)) return variable - function_.variables.size() < flags_;
        return variables_[variable].last_read > (loops_ > 0 ? outermost_loop_ : at_) ||
               function_.variables[variable].storage == Storage::Lane;
    }

    void call(std::uint32_t import) {
        const Import& callee = function_.imports[import];
        values_.append({Op::Argument, arms_.back().lanes});
        for (std::size_t i = at_ - callee.arguments; i < at_; ++i) {
            values_.append({Op::Argument, value_of_[function_.code[i].a]});
        }
        value_of_[at_] = values_.append({.op = Op::Call, .imm = import});
        for (Word i = 0; i < callee.results; ++i) values_.append({.op = Op::Result, .a = value_of_[at_], .imm = i});
    }

    /// Moves on to just before the `Else` or `End` of the innermost frame.
    void skip_rest_of_arm() {
        for (std::size_t depth = 0;; ++at_) {
            const Op op = function_.code[at_ + 1].op;
            if (depth == 0 && (op == Op::End || op == Op::Else)) return;
            if (opens(op)) ++depth;
            if (op == Op::End) --depth;
        }
    }

    void open_arm(Value lanes) {
        arms_.push_back({++last_arm_, lanes, undo_.size()});
        values_.open_scope();
    }

    /// Puts the variables back as they were before the arm, and adds what it made of them to `changes_`.
    void close_arm() {
        for (std::size_t i = arms_.back().first_undo; i < undo_.size(); ++i) {
            const Undo& undo = undo_[i];
            State& state = variables_[undo.variable];
            if (matters(undo.variable)) changes_.push_back({undo.variable, state.value});
            state.value = undo.value;
            state.arm = undo.arm;
        }
        undo_.resize(arms_.back().first_undo);
        arms_.pop_back();
        values_.close_scope();
    }

    void open_branch(Value condition) {
        const Value lanes = values_.both(arms_.back().lanes, condition);
        values_.append({Op::If, condition});
        open_arm(lanes);
    }

    void close_branch() {
        close_arm();
        values_.append({Op::End});
    }

    /// Applies the changes from `first` on: those before `first_else` where the condition holds, the rest elsewhere.
    void merge(Value condition, std::size_t first, std::size_t first_else) {
        for (std::size_t i = first_else; i < changes_.size(); ++i) {
            variables_[changes_[i].variable].otherwise = changes_[i].value;
        }
        for (std::size_t i = first; i < changes_.size(); ++i) {
            const auto [variable, value] = changes_[i];
            const Value otherwise = std::exchange(variables_[variable].otherwise, none);
            if (i < first_else) {
                set(variable, values_.select(condition, value, otherwise != none ? otherwise : get(variable)));
            } else if (otherwise != none) {
                set(variable, values_.select(condition, get(variable), otherwise));
            }
        }
        changes_.resize(first);
    }

    void close_guard() {
        const Value guard = std::exchange(frames_.back().guard, none);
        if (guard == none) return;
        const std::size_t first = changes_.size();
        close_branch();
        merge(guard, first, changes_.size());
    }

    void guard_against_exits() {
        if (flags_ == 0 || get(flag(0)) == Values::yes) return;
        close_guard();
        const Value running = get(flag(0));
        if (running == Values::zero) return skip_rest_of_arm();
        frames_.back().guard = running;
        open_branch(running);
        set(flag(0), Values::yes);
    }

    void begin_if(Value condition) {
        frames_.push_back({.op = Op::If, .condition = condition, .first_change = changes_.size()});
        if (!values_.is_constant(condition)) return open_branch(condition);
        if (condition == Values::zero) skip_rest_of_arm();
    }

    void begin_else() {
        close_guard();
        Frame& frame = frames_.back();
        if (!values_.is_constant(frame.condition)) {
            close_branch();
            frame.has_else = true;
            frame.first_else_change = changes_.size();
            open_branch(values_.opposite(frame.condition));
        } else if (frame.condition != Values::zero) {
            skip_rest_of_arm();
        }
    }

    void begin_block() {
        frames_.push_back({Op::Block});
        ++flags_;
        set(flag(0), Values::yes);
    }

    void begin_loop() {
        if (loops_++ == 0) outermost_loop_ = at_;
        ++flags_;
        set(flag(0), arms_.back().lanes);
        const auto first = static_cast<Value>(values_.size());
        frames_.push_back({.op = Op::Loop, .first_value = first});
        carry_changed_variables(first);
        values_.append({Op::Loop});
        open_arm(Values::yes);  // the loop's flag already leaves out the lanes that never came here
        guard_against_exits();
    }

    [[nodiscard]] bool is_carried(std::uint32_t variable, Value first) const {
        const Value value = variables_[variable].value;
        return value != none && value >= first && values_[value].op == Op::Carry;
    }

    /// Gives a `Carry` to each variable that the loop at `at_` may change.
    void carry_changed_variables(Value first) {
        const auto carry = [&](std::uint32_t variable) {
            if (matters(variable) && !is_carried(variable, first)) {
                set(variable, values_.append({Op::Carry, get(variable)}));
            }
        };
        carry(flag(0));
        std::vector<std::uint32_t> levels{0};  // for each open frame, the blocks and loops between it and this loop
        for (std::size_t i = at_ + 1; !levels.empty(); ++i) {
            const Instruction& instruction = function_.code[i];
            if (instruction.op == Op::Set) {
                carry(instruction.imm);
            } else if (instruction.op == Op::Exit) {
                for (std::uint32_t level = 1; level + levels.back() <= instruction.imm; ++level) carry(flag(level));
            } else if (opens(instruction.op)) {
                levels.push_back(levels.back() + (instruction.op == Op::If ? 0 : 1));
            } else if (instruction.op == Op::End) {
                levels.pop_back();
            }
        }
    }

    void end_loop(Value first_value) {
        const std::size_t first = changes_.size();
        close_arm();
        for (std::size_t i = first; i < changes_.size(); ++i) {
            const auto [variable, value] = changes_[i];
            if (is_carried(variable, first_value) && value != get(variable)) {
                values_.append({Op::Next, get(variable), value});
            }
        }
        changes_.resize(first);
        values_.append({Op::Repeat, get(flag(0))});
        --loops_;
    }

    void end() {
        close_guard();
        const Frame frame = frames_.back();
        frames_.pop_back();
        if (frame.op == Op::Loop) end_loop(frame.first_value);
        if (frame.op != Op::If) {
            --flags_;
        } else if (!values_.is_constant(frame.condition)) {
            close_branch();
            merge(frame.condition, frame.first_change, frame.has_else ? frame.first_else_change : changes_.size());
        }
        guard_against_exits();
    }

    const Function& function_;
    std::size_t at_ = 0;
    Values values_;
    std::vector<Value> value_of_;   ///< for each instruction of the input
    std::vector<State> variables_;  ///< the function's, then the flags
    std::vector<Undo> undo_;
    std::vector<Change> changes_;
    std::vector<Arm> arms_{{0, Values::yes, 0}};
    std::vector<Frame> frames_;
    std::uint32_t last_arm_ = 0;
    std::uint32_t flags_ = 0;
    std::size_t loops_ = 0;
    std::size_t outermost_loop_ = 0;
};

}  // namespace

std::optional<std::vector<Instruction>> optimise(const Function& function, std::size_t limit) {
    return Optimiser(function).run(limit);
}

}  // namespace dfx::ir
