// The last step of removal, which leaves the order that Particles::remove does.
void main() {
    uint lane = this_lane();
    if (lane >= min(counters[deaths], counters[alive])) return;
    uint to = counters[gaps + lane];
    if (to >= counters[alive]) return;
    uint from = counters[survivors + lane];
    for (uint i = 0u; i < column_count; ++i) {
        bool is_steady = i < 64u && ((i < 32u ? t[2].z : t[2].w) >> i % 32u & 1u) != 0u;
        if (!is_steady) column(i).at[to] = column(i).at[from];
    }
    if (id_column != none) row_of_id[column(id_column).at[to]] = to;
}
