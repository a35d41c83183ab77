#include "cli/equivalence/shrink.h"

#include <algorithm>
#include <utility>

#include "cli/equivalence/text_changes.h"

namespace dfx::equivalence {
namespace {

/// What a step is called once its edits are no longer those that named it.
constexpr std::string_view altered = "what is left of some steps";

bool is_text_edit(const Edit& edit, const Path& file) {
    return edit.file == file && edit.kind != Edit::Kind::Damage;
}

void replace_edits(Step& step, const Path& file, std::string_view before, std::string_view after) {
    std::erase_if(step.edits, [&](const Edit& edit) { return is_text_edit(edit, file); });
    const std::vector<Edit> edits = edits_between(file, before, after);
    step.edits.insert(step.edits.begin(), edits.begin(), edits.end());
    step.name = altered;
}

class Shrinker {
public:
    Shrinker(Disk& disk, Table table, const Rules& rules) : disk_(disk), table_(std::move(table)), rules_(rules) {}

    Table run() && {
        for (bool has_shrunk = adopt(table_); std::exchange(has_shrunk, false);) {
            for (const auto pass : {&Shrinker::drop_steps, &Shrinker::join_two_steps, &Shrinker::restate_a_file,
                                    &Shrinker::drop_an_edit}) {
                while ((this->*pass)()) has_shrunk = true;
            }
        }
        return std::move(table_);
    }

private:
    /// Keeps the candidate, up to its first failure, if it has one.
    bool adopt(Table candidate) {
        try {
            for (Player player(disk_, candidate, rules_); player.has_next();) {
                const Verdict verdict = player.next();
                if (verdict.passed()) continue;
                candidate.steps.resize(verdict.number);
                table_ = std::move(candidate);
                return true;
            }
        } catch (const BadHistory&) {
            // An edit needed text that a dropped one had written.
        }
        return false;
    }

    /// Long runs first, and from the end, where fewer edits depend on them.
    bool drop_steps() {
        const std::size_t count = table_.steps.size();
        for (std::size_t run = count; run > 0; run /= 2) {
            for (std::size_t end = table_.steps.size() - 1; end > 0;) {
                const std::size_t begin = end - std::min(run, end);
                Table candidate = table_;
                candidate.steps.erase(candidate.steps.begin() + begin, candidate.steps.begin() + end);
                adopt(std::move(candidate));
                end = std::min(begin, table_.steps.size() - 1);
            }
        }
        return table_.steps.size() < count;
    }

    bool drop_an_edit() {
        for (std::size_t step = 0; step < table_.steps.size(); ++step) {
            for (std::size_t edit = 0; edit < table_.steps[step].edits.size(); ++edit) {
                Table candidate = table_;
                candidate.steps[step].edits.erase(candidate.steps[step].edits.begin() + edit);
                candidate.steps[step].name = altered;
                if (adopt(std::move(candidate))) return true;
            }
        }
        return false;
    }

    /// An edit may be needed only for the text that it leaves, and not for the build after it.
    bool join_two_steps() {
        for (std::size_t step = 1; step < table_.steps.size(); ++step) {
            Table candidate = table_;
            const Step& first = table_.steps[step - 1];
            Step& second = candidate.steps[step];
            second.name = altered;
            second.edits.insert(second.edits.begin(), first.edits.begin(), first.edits.end());
            candidate.steps.erase(candidate.steps.begin() + (step - 1));
            if (adopt(std::move(candidate))) return true;
        }
        return false;
    }

    /// Dropping an edit can take away the text that a later one finds. Working from whole texts cannot.
    bool restate_a_file() {
        std::set<Path> files;
        for (const Step& step : table_.steps) {
            for (const Edit& edit : step.edits) files.insert(edit.file);
        }
        for (const Path& file : files) {
            const std::vector<std::optional<std::string>> texts = texts_of(file);
            for (std::size_t step = 0; step < table_.steps.size(); ++step) {
                const std::optional<std::string>& before = texts[step];
                const std::optional<std::string>& after = texts[step + 1];
                const std::optional<std::string>& next = texts[std::min(step + 2, texts.size() - 1)];
                if (before && after && next && restate(file, step, *before, *after, *next)) return true;
            }
        }
        return false;
    }

    /// Keeps only what the step's edits come to, or else puts one hunk off to the next step. The last step drops it.
    bool restate(const Path& file, std::size_t step, const std::string& before, const std::string& after,
                 const std::string& next) {
        Table net = table_;
        replace_edits(net.steps[step], file, before, after);
        if (net.steps[step].edits.size() < table_.steps[step].edits.size() && adopt(std::move(net))) return true;
        for (const Hunk& hunk : hunks_between(before, after)) {
            std::string without = after;
            without.replace(hunk.after.data() - after.data(), hunk.after.size(), hunk.before);
            Table candidate = table_;
            replace_edits(candidate.steps[step], file, before, without);
            if (step + 1 < candidate.steps.size()) replace_edits(candidate.steps[step + 1], file, without, next);
            if (adopt(std::move(candidate))) return true;
        }
        return false;
    }

    /// The file to begin with, and after each step.
    std::vector<std::optional<std::string>> texts_of(const Path& file) {
        ScratchDisk copy(disk_);
        std::vector texts{copy.text(file)};
        for (const Step& step : table_.steps) {
            for (const Edit& edit : step.edits) copy.apply(edit);
            texts.push_back(copy.text(file));
        }
        return texts;
    }

    Disk& disk_;
    Table table_;
    const Rules& rules_;
};

}  // namespace

Table shrink(Disk& disk, Table table, const Rules& rules) {
    return Shrinker(disk, std::move(table), rules).run();
}

}  // namespace dfx::equivalence
