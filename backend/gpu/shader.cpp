#include "backend/gpu/shader.h"

#include <map>
#include <set>

#include "backend/gpu/calls.h"
#include "backend/gpu/device.h"
#include "backend/gpu/glsl.h"
#include "backend/gpu/operations.h"
#include "backend/runtime/stack_bindings.h"

namespace dfx::gpu {
namespace {

using asset::Opcode;
using Source = Shader::Source;

/// Drivers take time that grows faster than a shader does.
constexpr std::size_t max_instructions = 16384;
constexpr std::size_t max_depth = 64;
/// For the loops of one lane. A driver resets a device that is busy for a second or two.
constexpr std::size_t max_loop_steps = std::size_t{1} << 20;
constexpr std::string_view too_large = "has a stack that is too large for a shader";

std::string why_not_call(const runtime::Function& function, std::string_view name) {
    if (function.role == runtime::Function::Role::SendsEvent) return "sends events";
    const bool is_hosted = function.role == runtime::Function::Role::Hosted;
    return "calls " + std::string(name) + (is_hosted ? ", which the game provides" : ", which must run in order");
}

class Translator {
public:
    Translator(const asset::Program& program, bool is_spawn)
        : program_(program), is_spawn_(is_spawn), values_(program.code.size()), sources_(program.code.size()) {}

    Shader run() && {
        if (program_.code.size() > max_instructions) return {.why_not = std::string(too_large)};
        for (std::uint32_t i = 0; i < program_.code.size() && shader_.why_not.empty(); ++i) emit(i);
        if (shader_.table_entries() * 4 * sizeof(runtime::Word) > dfx_gpu::max_table_bytes) refuse(too_large);
        if (shader_.why_not.empty()) shader_.glsl = assemble();
        return std::move(shader_);
    }

private:
    void refuse(std::string_view why) {
        if (shader_.why_not.empty()) shader_.why_not = why;
    }

    [[nodiscard]] std::string assemble() const {
        std::string text = glsl_preamble(shader_.table_entries());
        text += "const int max_loop_steps = " + std::to_string(max_loop_steps) + ";\n";
        text += "const int words = " + std::to_string(shader_.first_word_entry) + ";\n";
        text.append(glsl_file("program")).append("\n");
        for (const Opcode op : used_) text += glsl_definition(op);
        if (!shader_.sites.empty()) text.append(glsl_file("interfaces")).append("\n");
        text += shader_.has_loops ? "void main() {\n    if (!begins() || has_any_failed()) return;\n"
                                  : "void main() {\n    if (!begins()) return;\n";
        return text + start_ + body_ + end_ + "}\n";
    }

    void line(const std::string& text) { body_.append(4 * (open_.size() + 1), ' ').append(text).append("\n"); }

    /// A value that is made in a region may be used after it.
    const std::string& declare(std::uint32_t position, const std::string& first = "0u") {
        values_[position] = "v" + std::to_string(position);
        start_ += "    uint " + values_[position] + " = " + first + ";\n";
        return values_[position];
    }

    void define(std::uint32_t position, const std::string& value) {
        if (!open_.empty()) return line(declare(position) + " = " + value + ";");
        values_[position] = "v" + std::to_string(position);
        line("uint " + values_[position] + " = " + value + ";");
    }

    std::uint32_t new_entries(std::uint32_t count) { return (shader_.first_word_entry += count) - count; }

    std::string access(bool is_store) {
        shader_.accesses.push_back({places_, new_entries(1), is_store});
        return "t[" + std::to_string(shader_.accesses.back().entry) + "]";
    }

    std::string uniform(Source source) {
        const std::size_t index = shader_.words.size();
        shader_.words.push_back(source);
        return "t[words + " + std::to_string(index / 4) + "]." + "xyzw"[index % 4];
    }

    std::string site(std::uint32_t handle, std::optional<std::uint32_t> import, std::uint32_t channel) {
        if (!sources_[handle]) refuse("chooses among data interfaces as it runs");
        const auto [known, is_new] = sites_.try_emplace({handle, import, channel});
        if (is_new) {
            known->second = new_entries(import ? site_entries : 1);
            shader_.sites.push_back({sources_[handle].value_or(Source{}), import, channel, known->second});
        }
        used_.insert(Opcode::SampleCurve);  // which interfaces.glsl mentions
        return std::to_string(known->second);
    }

    void emit_input(std::uint32_t i) {
        const asset::Instruction& in = program_.code[i];
        if (in.op != Opcode::Load) {
            sources_[i] = {in.op == Opcode::Const ? Source::Kind::Constant : Source::Kind::Slot, in.imm};
            values_[i] = in.op == Opcode::Const ? glsl_word(in.imm) : uniform(*sources_[i]);
            return;
        }
        sources_[i] = {Source::Kind::Place, places_};
        const std::string_view name = program_.names[in.imm];
        if (runtime::may_differ_by_lane(name, is_spawn_)) {
            declare(i, (runtime::may_be_lane_index(name) ? "fetch_index(" : "fetch(") + access(false) + ")");
        } else {
            values_[i] = uniform(*sources_[i]);
        }
        ++places_;
    }

    void emit_call(std::uint32_t i) {
        const asset::Import& import = program_.imports[program_.code[i].imm];
        const runtime::Function function = runtime::resolve(import);
        if (function.type.family == runtime::Family::Emitter || function.role == runtime::Function::Role::Hosted)
            return refuse(why_not_call(function, import.name));

        const std::uint32_t first = i - 1 - import.arguments;
        std::vector<std::string> arguments;
        for (std::uint32_t k = first + 2; k < i; ++k) arguments.push_back(values_[program_.code[k].operands[0]]);
        results_.clear();
        for (std::uint32_t k = 0; k < import.results; ++k) {
            results_.push_back("r" + std::to_string(i) + "_" + std::to_string(k));
            line("uint " + results_.back() + " = 0u;");
        }
        const std::string where = site(program_.code[first + 1].operands[0], program_.code[i].imm, 0);
        const std::optional<std::string> text = glsl_call(function, {where, arguments, results_});
        if (!text) return refuse(why_not_call(function, import.name));
        line("if ((" + values_[program_.code[first].operands[0]] + " & t[" + where + "].x) != 0u) { " + *text + " }");
    }

    void open(std::uint32_t i, const std::string& text) {
        line(text);
        open_.push_back(i);
        if (open_.size() > max_depth) refuse(too_large);
    }

    void emit(std::uint32_t i) {
        const asset::Instruction& in = program_.code[i];
        if (asset::is_input(in.op)) return emit_input(i);
        const auto operand = [&](std::size_t k) { return values_[in.operands[k]]; };
        switch (in.op) {
            case Opcode::Argument: return;
            case Opcode::Call: return emit_call(i);
            case Opcode::Result: return define(i, results_[in.imm]);
            case Opcode::Carry: return define(i, operand(0));
            case Opcode::Next: return line(operand(0) + " = " + operand(1) + ";");
            case Opcode::If: return open(i, "if (" + operand(0) + " != 0u) {");
            case Opcode::EndIf: open_.pop_back(); return line("}");
            case Opcode::Loop: shader_.has_loops = true; return open(i, "do {");
            case Opcode::Repeat: {
                const std::string steps = std::to_string(i - open_.back());
                open_.pop_back();
                line("} while (" + operand(0) + " != 0u && (loop_budget -= " + steps + ") >= 0);");
                // This also catches a driver that ends long loops of its own accord.
                return line("if (" + operand(0) + " != 0u) fail();");
            }
            case Opcode::Store:
                if (program_.names[in.imm] == runtime::alive_name) {
                    end_ = "    live_if(" + operand(0) + ");\n";  // last, so that no store waits for its atomic
                } else {
                    line("store(" + access(true) + ", " + operand(0) + ");");
                }
                ++places_;
                return;
            case Opcode::SampleCurve:
                return define(i,
                              "sample_curve(" + site(in.operands[0], std::nullopt, in.imm) + ", " + operand(1) + ")");
            default: {
                used_.insert(in.op);
                std::string call = glsl_name(in.op) + "(";
                for (std::size_t k = 0; k < asset::info(in.op).operands; ++k)
                    call.append(k > 0 ? ", " : "").append(operand(k));
                return define(i, call + ")");
            }
        }
    }

    const asset::Program& program_;
    bool is_spawn_;
    Shader shader_;
    std::vector<std::string> values_;
    std::vector<std::optional<Source>> sources_;  ///< of the values that are inputs
    std::uint32_t places_ = 0;
    std::map<std::tuple<std::uint32_t, std::optional<std::uint32_t>, std::uint32_t>, std::uint32_t> sites_;
    std::vector<std::string> results_;  ///< of the last call
    std::vector<std::uint32_t> open_;
    std::set<Opcode> used_;
    std::string start_, body_, end_;
};

}  // namespace

Shader translate(const asset::Program& program, bool is_spawn) {
    return Translator(program, is_spawn).run();
}

}  // namespace dfx::gpu
