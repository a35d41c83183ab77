// Makes room for the births of one request, as far as the capacity allows.
// Arguments: their number, the capacity, and whether they are the first of the tick.
void main() {
    if (this_lane() != 0u) return;
    uint before = counters[alive];
    uint count = min(arguments.x, arguments.y - min(before, arguments.y));
    if (arguments.z != 0u) {
        counters[older] = before;
        counters[born] = 0u;
    }
    counters[first_newborn] = before;
    counters[newborn] = count;
    counters[alive] = before + count;
    counters[born] += count;
    counters[spawned] += count;
    counters[dropped] += arguments.x - count;
    set_groups(newborn_groups, groups_for(count));
    set_groups(living_groups, groups_for(before + count));
    if (id_column == none) return;

    uint inherited = min(count, counters[free_ids]);
    counters[free_ids_before] = counters[free_ids];
    counters[used_ids_before] = counters[used_ids];
    counters[free_ids] -= inherited;
    counters[used_ids] += count - inherited;
}
