#include "backend/runtime/api/reload_log.h"

namespace dfx::api {

void ReloadLog::draft(const dfx_reload_event& event, const std::pmr::list<runtime::Outcome>& outcomes) {
    static_assert(DFX_REMOVED == static_cast<int>(runtime::Fate::Removed));
    draft_.clear();
    Entry& entry = draft_.emplace_back(draft_.get_allocator().resource());
    const auto keep = [&](std::string_view text) { return text.empty() ? "" : entry.texts.emplace_back(text).c_str(); };
    entry.outcomes.reserve(outcomes.size());
    for (const auto& [emitter, fate, reason, instances, particles] : outcomes)
        entry.outcomes.push_back({keep(emitter), static_cast<dfx_fate>(fate), keep(reason), instances, particles});
    entry.event = event;
    entry.event.path = keep(event.path);
    entry.event.error = keep(event.error);
    entry.event.outcomes = entry.outcomes.data();
    entry.event.outcome_count = static_cast<std::uint32_t>(entry.outcomes.size());
}

void ReloadLog::raise() noexcept {
    if (waiting_.size() == max_waiting) waiting_.pop_front();
    waiting_.splice(waiting_.end(), draft_);
}

const dfx_reload_event* ReloadLog::take() noexcept {
    taken_.clear();
    if (waiting_.empty()) return nullptr;
    taken_.splice(taken_.end(), waiting_, waiting_.begin());
    return &taken_.front().event;
}

}  // namespace dfx::api
