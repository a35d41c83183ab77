#include "backend/runtime/reload/late_spawn.h"

#include "backend/runtime/stack_bindings.h"

namespace dfx::runtime {
namespace {

using asset::Instruction;
using asset::Opcode;

/// What a value depends on.
enum Taint : std::uint8_t { Random = 1, Birth = 2 };

class Rewriter final : public Bindings {
public:
    Rewriter(const Effect& effect, const Emitter& emitter, const std::pmr::vector<bool>& is_new, Memory* memory)
        : emitter_(emitter), is_new_(is_new), memory_(memory), system_names_(effect.system) {}

    /// Drops the stores that are not wanted or not possible, and turns repeatable draws into loads.
    void rewrite(asset::Program& program) {
        const std::pmr::vector<std::uint8_t> at_birth = taints(program);
        const std::pmr::vector<std::optional<std::uint32_t>> witnesses = list_witnesses();
        for (const Instruction& store : program.code) {
            const std::optional<std::uint32_t> column = stored_column(program, store);
            // A value that is the same for all may well serve other statements too, and have been edited since.
            if (!column || !witnesses[*column] || at_birth[store.operands[0]] == 0) continue;
            Instruction& value = program.code[store.operands[0]];
            if (!asset::is_pure(value.op) && value.op != Opcode::Load) continue;
            value = {.op = Opcode::Load, .imm = static_cast<std::uint32_t>(program.names.size())};
            program.names.emplace_back(recall(*witnesses[*column]));
        }
        const std::pmr::vector<std::uint8_t> now = taints(program);
        std::erase_if(program.code, [&](const Instruction& store) {
            const std::optional<std::uint32_t> column = stored_column(program, store);
            return store.op == Opcode::Store && (!column || !is_new_[*column] || (now[store.operands[0]] & Birth) != 0);
        });
    }

    Place source(std::string_view name, std::uint32_t component) override {
        if (const auto found = recalled_.find(name); found != recalled_.end())
            return {Place::Kind::Column, found->second};
        return spawn_.source(name, component);
    }

    Place destination(std::string_view name, std::uint32_t component) override {
        return spawn_.destination(name, component);
    }

    std::optional<std::uint32_t> function(const asset::Import& /*import*/) override { return std::nullopt; }

private:
    std::optional<std::uint32_t> stored_column(const asset::Program& program, const Instruction& store) {
        if (store.op != Opcode::Store) return std::nullopt;
        const Place place = spawn_.destination(program.names[store.imm], store.component);
        return place.kind == Place::Kind::Column ? std::optional(place.value) : std::nullopt;
    }

    std::pmr::vector<std::uint8_t> taints(const asset::Program& program) {
        std::pmr::vector<std::uint8_t> all(memory_);
        all.reserve(program.code.size());
        for (const Instruction& instruction : program.code) {
            std::uint8_t taint = instruction.op == Opcode::Hash ? Random : 0;
            if (instruction.op == Opcode::Result || instruction.op == Opcode::Carry) taint = Birth;
            if (instruction.op == Opcode::Load) {
                const Place::Kind kind = source(program.names[instruction.imm], instruction.component).kind;
                if (kind == Place::Kind::Feed || kind == Place::Kind::LaneState) taint = Birth;
            }
            for (std::size_t k = 0; k < asset::info(instruction.op).operands; ++k)
                taint |= all[instruction.operands[k]];
            all.push_back(taint);
        }
        return all;
    }

    /// For each column, the old one that still holds what the spawn stack gave it.
    [[nodiscard]] std::pmr::vector<std::optional<std::uint32_t>> list_witnesses() const {
        std::pmr::vector<std::optional<std::uint32_t>> witnesses(emitter_.columns, memory_);
        for (std::uint32_t column = 0; column < emitter_.columns; ++column) {
            if (!is_new_[column]) witnesses[column] = column;
        }
        const auto spoil = [&](const Pass& pass) {
            for (const std::uint32_t column : pass.routine.stored_columns) witnesses[column].reset();
        };
        spoil(emitter_.particle_update);
        for (const Handler& handler : emitter_.handlers) spoil(handler.pass);
        for (const Stage& stage : emitter_.stages) spoil(stage.on_particles);
        for (const auto [from, to] : emitter_.initial_copies) {
            if (!is_new_[to]) witnesses[from] = to;
        }
        return witnesses;
    }

    /// A name for the column that no program has.
    std::string_view recall(std::uint32_t column) {
        std::pmr::string name("#", memory_);
        return recalled_.emplace(std::move(name.append(std::to_string(column))), column).first->first;
    }

    const Emitter& emitter_;
    const std::pmr::vector<bool>& is_new_;
    Memory* memory_;
    Names system_names_;
    Names names_{emitter_, system_names_};
    Effect no_effect_{memory_};  ///< nothing is ever imported into it
    Imports imports_{no_effect_};
    StackBindings spawn_{{Use::Spawn}, names_, &emitter_, imports_};
    std::pmr::map<std::pmr::string, std::uint32_t, std::less<>> recalled_{memory_};
};

Routine link_late(const Effect& effect, const Emitter& emitter, const std::pmr::vector<bool>& is_new, Memory* memory) {
    if (emitter.spawn_program.empty()) return Routine{memory};
    asset::Program program = asset::decode(emitter.spawn_program, memory);
    Rewriter rewriter(effect, emitter, is_new, memory);
    rewriter.rewrite(program);
    Routine routine = link(program, emitter.spawn_values, rewriter, effect.resources, effect.simd, memory);
    // What is left may still lie inside a loop or a branch that depends on the birth.
    const bool is_fed =
        std::ranges::any_of(routine.streams, [](Place place) { return place.kind != Place::Kind::Column; });
    if (routine.has_loops || is_fed) return Routine{memory};
    return routine;
}

}  // namespace

const Routine& LateSpawn::prepare(const Emitter& emitter, const std::pmr::vector<bool>& is_new) {
    auto& routines = routines_[&emitter];
    if (const auto found = routines.find(is_new); found != routines.end()) return found->second;
    Routine routine = link_late(effect_, emitter, is_new, memory_);
    run(routine, {}, 0, effect_.initial_state.data());  // so that the machine has the memory for it
    return routines.emplace(is_new, std::move(routine)).first->second;
}

void LateSpawn::run(const Routine& routine, Columns columns, std::size_t count, const Word* state) {
    // Only a loop can make a run fail.
    static_cast<void>(
        machine_.run(routine, {.lanes = count, .state = state, .columns = columns, .resources = &effect_.resources}));
}

}  // namespace dfx::runtime
