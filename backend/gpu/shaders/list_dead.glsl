// The second step of removal: lists the gaps from the first on, and the survivors beyond the new end from the last on.
void main() {
    uint word = this_lane();
    uint count = counters[deaths];
    uint left = counters[alive];
    uint end = left + count;
    uint bits = 32u * word < end ? counters[dead_bits + word] : 0u;
    uint before = counters[deaths_before_chunk + gl_WorkGroupID.x] + sum_before(bitCount(bits));
    if (bits != 0u) counters[dead_bits + word] = 0u;

    for (uint row = max(32u * word, left); row < min(32u * word + 32u, end); ++row) {
        uint bit = 1u << row % 32u;
        uint dead_after = count - before - bitCount(bits & (bit - 1u));
        if ((bits & bit) == 0u) counters[survivors + end - 1u - row - dead_after] = row;
    }
    for (uint rank = before; bits != 0u; bits &= bits - 1u, ++rank) {
        uint row = 32u * word + findLSB(bits);
        if (rank < min(count, left)) counters[gaps + rank] = row;
        if (id_column != none) free_id[counters[free_ids_before] + rank] = column(id_column).at[row];
    }
}
