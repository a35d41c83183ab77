// The first step of removal, in one workgroup. Arguments: whether the dead were stillborn.
void main() {
    const uint share = most_chunks / group_size;
    uint first = share * gl_LocalInvocationIndex;
    uint own = 0u;
    for (uint i = first; i < first + share; ++i) own += counters[deaths_in_chunk + i];
    uint before = sum_before(own);
    for (uint i = first; i < first + share; ++i) {
        counters[deaths_before_chunk + i] = before;
        before += counters[deaths_in_chunk + i];
        counters[deaths_in_chunk + i] = 0u;
    }
    if (first != 0u) return;

    uint count = sums[group_size - 1u];
    uint left = counters[alive] - count;
    set_groups(listing_groups, count > 0u ? (counters[alive] + chunk_size - 1u) / chunk_size : 0u);
    set_groups(moving_groups, groups_for(min(count, left)));
    set_groups(living_groups, groups_for(left));
    counters[deaths] = count;
    counters[alive] = left;
    counters[free_ids_before] = counters[free_ids];
    if (id_column != none) counters[free_ids] += count;
    if (arguments.x != 0u) counters[stillborn] += count;
}
