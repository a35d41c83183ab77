#include "cli/equivalence/random_history.h"

#include <algorithm>

#include "cli/equivalence/mutator.h"
#include "cli/equivalence/scratch_disk.h"
#include "cli/equivalence/text_changes.h"
#include "compiler/plan/graph.h"
#include "compiler/plan/module.h"

namespace dfx::equivalence {
namespace {

class Inventor {
public:
    Inventor(Disk& disk, const Workspace::Item& system, Dice dice)
        : disk_(disk),
          dice_(dice),
          table_{.fixture = system.path, .working_folder = system.catalog->sources().project().root},
          scripts_(system.catalog->all_scripts()) {
        std::erase_if(scripts_, [](const Script* script) { return script->module().diagnostics().has_errors(); });
        DependencyGraph graph;
        graph.add(system.path, *system.catalog);
        files_ = graph.in_order();
    }

    Table run(std::size_t steps) && {
        if (!builds()) return std::move(table_);
        while (table_.steps.size() < steps) {
            Step step;
            // A step that mends does not break, so one in nine of the others makes one in ten of all.
            const bool breaks = mend_.empty() && dice_.one_in(9);
            if (!mend_.empty()) add(step, "undo that", std::exchange(mend_, {}));
            for (const Edit& edit : step.edits) disk_.apply(edit);
            const std::size_t edits = !step.edits.empty() ? dice_.below(2) : dice_.one_in(8) ? 2 : 1;
            for (std::size_t i = 1; i <= edits; ++i) add_edit(step, breaks && i == edits);
            if (dice_.one_in(30)) {
                const std::size_t kind = dice_.below(damage_names.size());
                add(step, damage_names[kind],
                    {{.kind = Edit::Kind::Damage, .file = table_.fixture, .damage = static_cast<Damage>(kind)}});
            }
            table_.steps.push_back(std::move(step));
        }
        return std::move(table_);
    }

private:
    static void add(Step& step, std::string_view name, const std::vector<Edit>& edits) {
        step.name.append(step.name.empty() ? "" : ", and ").append(name);
        step.edits.insert(step.edits.end(), edits.begin(), edits.end());
    }

    /// Planning finds every error but a program that is too large, and owes nothing to the code under test.
    bool builds() {
        const Workspace workspace(disk_, table_.working_folder, {&table_.fixture, 1}, false);
        if (workspace.items().empty()) return false;
        Catalog& catalog = *workspace.items()[0].catalog;
        SystemPlanner planner(*catalog.sources().read(table_.fixture).text, catalog);
        for (std::size_t i = 0; i < planner.emitter_count(); ++i) {
            if (planner.plan_emitter(i).diagnostics.has_errors()) return false;
        }
        return !planner.diagnostics().has_errors();
    }

    /// Draws edits until one builds, or does not, as asked.
    void add_edit(Step& step, bool breaks) {
        // Edits that are sound in themselves but fail among the rest are rarer than slips, and worth more.
        const bool is_slip = breaks && dice_.one_in(2);
        for (;;) {
            const Path file = dice_.one_in(2) ? table_.fixture : dice_.pick(files_);
            const std::string before = disk_.text(file).value_or("");
            if (breaks && file != table_.fixture && dice_.one_in(30)) {
                disk_.remove(file);
                mend_ = edits_between(file, "", before);
                if (!builds()) return add(step, "delete " + file.filename().string(), {Edit{Edit::Kind::Delete, file}});
            } else {
                const Outline outline(std::make_shared<SourceFile>(file, Bytes::of(before)));
                const std::optional<Mutation> mutation =
                    is_slip ? mistype(outline, dice_) : mutate(outline, scripts_, dice_);
                if (!mutation || mutation->text == before) continue;
                disk_.put(file, mutation->text);
                if (breaks) mend_ = edits_between(file, mutation->text, before);
                if (builds() != breaks && (breaks || parses(file)))
                    return add(step, mutation->name, edits_between(file, before, mutation->text));
            }
            disk_.put(file, before);
        }
    }

    /// The system may no longer use the file, and then builds whatever is in it.
    bool parses(const Path& file) {
        if (file == table_.fixture) return true;
        Diagnostics diagnostics;
        const auto text = std::make_shared<SourceFile>(file, Bytes::of(disk_.text(file).value_or("")));
        std::ignore = syntax::parse(*text, syntax::Depth::Full, diagnostics);
        return !diagnostics.has_errors();
    }

    ScratchDisk disk_;
    Dice dice_;
    Table table_;
    std::vector<const Script*> scripts_;
    std::vector<Path> files_;
    std::vector<Edit> mend_;  ///< undoes the edit that broke the build
};

}  // namespace

Table random_history(Disk& disk, const Workspace::Item& system, std::size_t steps, std::uint64_t seed,
                     std::uint32_t number) {
    const Dice dice({static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32), number});
    return Inventor(disk, system, dice).run(steps);
}

}  // namespace dfx::equivalence
