// Fills and copies columns, and gives the newborn their IDs as Particles::add does.
// Arguments: the address of a list of (to, from or none, word), its length, and 0 for the living, 1 for the newborn or
// 2 to number them too.
void main() {
    uint lane = this_lane();
    if (lane >= counters[arguments.w != 0u ? newborn : alive]) return;
    uint row = (arguments.w != 0u ? counters[first_newborn] : 0u) + lane;

    Readable list = Readable(arguments.xy);
    for (uint i = 0u; i < 3u * arguments.z; i += 3u) {
        uint from = list.at[i + 1u];
        column(list.at[i]).at[row] = from == none ? list.at[i + 2u] : column(from).at[row];
    }
    if (arguments.w != 2u) return;

    uint later = counters[newborn] - lane;
    uint serial = counters[spawned] - later;
    if (unique_id_column != none) column(unique_id_column).at[row] = serial;
    if (id_column == none) return;
    uint spare = counters[free_ids_before];
    uint index = lane < spare ? free_id[spare - 1u - lane] : counters[used_ids_before] + lane - spare;
    row_of_id[index] = row;
    column(id_column).at[row] = born_index[counters[born] - later] = index;
    column(id_column + 1u).at[row] = born_tag[counters[born] - later] = serial + 1u;
}
