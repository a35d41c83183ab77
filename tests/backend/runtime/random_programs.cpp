#include "tests/backend/runtime/random_programs.h"

#include <limits>
#include <random>

#include "compiler/ir/evaluate.h"

namespace dfx::test {
namespace {

using ir::Op;
using ir::Storage;
using ir::Value;

enum Type : std::uint8_t { Float, Int, Bool };
constexpr std::uint32_t variables_per_storage = 6;

struct Signature {
    Op op;
    Type result;
    Type operands;
};

constexpr Signature signatures[] = {
    {Op::AddF, Float, Float},     {Op::AddF, Float, Float},     {Op::SubF, Float, Float},
    {Op::MulF, Float, Float},     {Op::MulF, Float, Float},     {Op::DivF, Float, Float},
    {Op::MinF, Float, Float},     {Op::MaxF, Float, Float},     {Op::NegF, Float, Float},
    {Op::AbsF, Float, Float},     {Op::Sqrt, Float, Float},     {Op::Floor, Float, Float},
    {Op::Ceil, Float, Float},     {Op::Round, Float, Float},    {Op::Trunc, Float, Float},
    {Op::IntToFloat, Float, Int}, {Op::UnitFloat, Float, Int},  {Op::Select, Float, Float},
    {Op::AddI, Int, Int},         {Op::SubI, Int, Int},         {Op::MulI, Int, Int},
    {Op::DivI, Int, Int},         {Op::DivU, Int, Int},         {Op::MinI, Int, Int},
    {Op::MaxI, Int, Int},         {Op::And, Int, Int},          {Op::Or, Int, Int},
    {Op::Xor, Int, Int},          {Op::ShiftLeft, Int, Int},    {Op::ShiftRightI, Int, Int},
    {Op::ShiftRightU, Int, Int},  {Op::FloatToInt, Int, Float}, {Op::Hash, Int, Int},
    {Op::Select, Int, Int},       {Op::LessF, Bool, Float},     {Op::LessEqualF, Bool, Float},
    {Op::EqualF, Bool, Float},    {Op::LessI, Bool, Int},       {Op::EqualI, Bool, Int},
    {Op::And, Bool, Bool},        {Op::Or, Bool, Bool},         {Op::Xor, Bool, Bool},
    {Op::Select, Bool, Bool},
};

class Generator {
public:
    explicit Generator(std::uint32_t seed) : random_(seed) {}

    RandomCase run() && {
        for (const Storage storage : {Storage::Lane, Storage::Local, Storage::Uniform, Storage::Slot}) {
            for (std::uint32_t k = 0; k < variables_per_storage; ++k) out_.variable(storage, k);
        }
        out_.function.imports.push_back({"Record", "", 2, 2});
        for (std::uint32_t i = 1 + below(6); i > 0; --i) statement(0);

        RandomCase made{std::move(out_.function)};
        const std::size_t lanes = below(30) == 0 ? runtime::block_lanes + below(20) : 1 + below(20);
        for (std::uint32_t k = 0; k < variables_per_storage; ++k) {
            const auto type = static_cast<Type>(k % 3);
            made.uniforms.push_back(word(type));
            made.slots.push_back(word(type));
            for (Word& lane : made.lanes.emplace_back(lanes)) lane = word(type);
        }
        return made;
    }

private:
    std::uint32_t below(std::size_t end) { return static_cast<std::uint32_t>(random_() % end); }

    Word word(Type type) {
        using Limits = std::numeric_limits<float>;
        constexpr std::array floats{
            0.0F, -0.0F, 1.0F, 1.0F, -1.0F, 0.5F, 2.5F, 3e9F, Limits::infinity(), Limits::quiet_NaN()};
        constexpr std::array<Word, 6> integers{0, 1, ir::true_word, 0x8000'0000, 2, 33};
        if (type == Bool) return below(2) == 0 ? 0 : ir::true_word;
        if (type == Int) return below(2) == 0 ? integers[below(integers.size())] : below(200) - 100;
        return bits(below(3) == 0 ? floats[below(floats.size())] : static_cast<float>(below(2000)) / 97 - 10);
    }

    /// Of the first `storages` kinds of storage.
    Word variable(Type type, std::uint32_t storages) { return 3 * below(storages * variables_per_storage / 3) + type; }

    Value expression(Type type, int depth = 3) {
        std::vector<Value>& visible = visible_[type];
        if (!visible.empty() && below(6) == 0) return visible[below(visible.size())];
        const bool is_leaf = depth == 0 || below(3) == 0;
        const Value value = !is_leaf        ? operation(type, depth)
                            : below(5) == 0 ? out_.constant(word(type))
                                            : out_.get(variable(type, below(2) == 0 ? 1 : 4));
        visible.push_back(value);
        return value;
    }

    Value operation(Type type, int depth) {
        const Signature* signature = nullptr;
        while (signature == nullptr || signature->result != type) signature = &signatures[below(std::size(signatures))];
        std::array<Value, 3> in{};
        for (int k = 0; k < ir::operand_count(signature->op); ++k) {
            in[k] = expression(signature->op == Op::Select && k == 0 ? Bool : signature->operands, depth - 1);
        }
        // Only a division would show the sign of a zero, which the optimiser does not promise.
        if (signature->op == Op::DivF) {
            const Value zero = out_.constant(0);
            in[1] = out_.add({Op::Select, out_.add({Op::EqualF, in[1], zero}), zero, in[1]});
        }
        return out_.add({signature->op, in[0], in[1], in[2]});
    }

    void statements(int depth) {
        const auto outside = visible_;
        for (std::uint32_t i = below(5); i > 0; --i) statement(depth);
        if (exits_ > 0 && below(3) == 0) out_.add({.op = Op::Exit, .imm = below(exits_)});
        visible_ = outside;
    }

    void statement(int depth) {
        const std::uint32_t kind = depth < 4 ? below(14) : 13;
        if (kind < 4) {
            out_.add({Op::If, expression(Bool)});
            statements(depth + 1);
            if (below(2) == 0) {
                out_.add({Op::Else});
                statements(depth + 1);
            }
            out_.add({Op::End});
        } else if (kind < 6) {
            block_or_loop(kind == 5, depth);
        } else if (kind == 6) {
            const std::array arguments{expression(Int), expression(Int)};
            for (const Value argument : arguments) out_.add({Op::Argument, argument});
            const Value call = out_.add({Op::Call});
            if (below(2) == 0) out_.set(variable(Int, 2), out_.add({.op = Op::Result, .a = call, .imm = below(2)}));
        } else {
            const auto type = static_cast<Type>(below(3));
            out_.set(variable(type, 2), expression(type));
        }
    }

    void block_or_loop(bool is_loop, int depth) {
        if (is_loop) {
            const Word left = out_.variable(Storage::Local);
            out_.set(left, out_.add({Op::And, expression(Int), out_.constant(3)}));
            out_.add({Op::Loop});
            out_.add({Op::If, out_.add({Op::EqualI, out_.get(left), out_.constant(0)})});
            out_.add({Op::Exit});
            out_.add({Op::End});
            out_.set(left, out_.add({Op::SubI, out_.get(left), out_.constant(1)}));
        } else {
            out_.add({Op::Block});
        }
        ++exits_;
        statements(depth + 1);
        --exits_;
        out_.add({Op::End});
    }

    std::mt19937 random_;
    Assembler out_;
    std::array<std::vector<Value>, 3> visible_;
    std::uint32_t exits_ = 0;
};

/// The position of the `Else` or `End` that ends the arm which begins after `position`.
std::size_t end_of_arm(const std::vector<ir::Instruction>& code, std::size_t position) {
    for (int depth = 0;;) {
        const Op op = code[++position].op;
        if (depth == 0 && (op == Op::Else || op == Op::End)) return position;
        if (op == Op::If || op == Op::Block || op == Op::Loop) ++depth;
        if (op == Op::End) --depth;
    }
}

}  // namespace

RandomCase random_case(std::uint32_t seed) {
    return Generator(seed).run();
}

std::array<Word, 2> Recorder::record(std::size_t lane, Word a, Word b) {
    memory[lane] = (memory[lane] * 31 + a) * 31 + b + 1;
    return {memory[lane], memory[lane] >> 3};
}

void Recorder::call(const Calls& calls) {
    for (std::size_t i = 0; i < calls.lanes; ++i) {
        if (calls.active[i] == 0) continue;
        const auto results = record(calls.first_index + i, calls.arguments[0][i], calls.arguments[1][i]);
        for (std::size_t k = 0; k < results.size(); ++k) calls.results[k][i] = results[k];
    }
}

void interpret(RandomCase& data, std::size_t lane, Recorder& recorder) {
    const std::vector<ir::Instruction>& code = data.function.code;
    std::vector<Word> values(code.size());
    std::vector<Word> locals(data.function.variables.size());
    const auto storage = [&](Word index) -> Word& {
        const ir::Variable& variable = data.function.variables[index];
        if (variable.storage == Storage::Local) return locals[index];
        if (variable.storage == Storage::Lane) return data.lanes[variable.index][lane];
        return (variable.storage == Storage::Slot ? data.slots : data.uniforms)[variable.index];
    };
    std::vector<std::size_t> open;
    std::array<Word, 2> results{};
    for (std::size_t at = 0; at < code.size(); ++at) {
        const auto [op, a, b, c, imm] = code[at];
        switch (op) {
            case Op::Const: values[at] = imm; break;
            case Op::Get: values[at] = storage(imm); break;
            case Op::Set: storage(imm) = values[a]; break;
            case Op::Argument: values[at] = values[a]; break;
            case Op::Call: results = recorder.record(lane, values[at - 2], values[at - 1]); break;
            case Op::Result: values[at] = results[imm]; break;
            case Op::Block:
            case Op::Loop: open.push_back(at); break;
            case Op::If:
                open.push_back(at);
                if (values[a] != 0) break;
                at = end_of_arm(code, at);
                if (code[at].op == Op::End) open.pop_back();
                break;
            case Op::Else: at = end_of_arm(code, at) - 1; break;
            case Op::End:
                if (code[open.back()].op == Op::Loop) at = open.back() - 1;
                open.pop_back();
                break;
            case Op::Exit:
                for (Word left = imm + 1; left > 0; open.pop_back()) {
                    if (code[open.back()].op != Op::If && --left == 0) at = end_of_arm(code, open.back());
                }
                break;
            default: values[at] = ir::compute(op, values[a], values[b], values[c]);
        }
    }
}

}  // namespace dfx::test
