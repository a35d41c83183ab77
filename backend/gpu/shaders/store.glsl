// The table of a shader that keeps house for an emitter. Its own arguments are t[3].

#define counters Words(t[0].xy).at
#define column_count t[0].w
#define gaps t[1].z
#define survivors t[1].w
#define id_column t[2].x
#define unique_id_column t[2].y
#define arguments t[3]

Words column(uint index) {
    uint high, low, carry;
    umulExtended(index, 4u * t[0].z, high, low);
    low = uaddCarry(low, t[1].x, carry);
    return Words(uvec2(low, high + t[1].y + carry));
}

// With persistent IDs, four more columns follow the attributes.
#define row_of_id column(column_count).at
#define free_id column(column_count + 1u).at
#define born_index column(column_count + 2u).at
#define born_tag column(column_count + 3u).at

void set_groups(uint where, uint groups) {
    uint rows = groups / most_groups_in_a_row + 1u;
    counters[where] = (groups + rows - 1u) / rows;
    counters[where + 1u] = rows;
    counters[where + 2u] = 1u;
}

uint groups_for(uint lanes) { return (lanes + group_size - 1u) / group_size; }

shared uint sums[group_size];

// The sum of the numbers of the invocations before this one. The sum of all is then the last of `sums`.
uint sum_before(uint number) {
    uint own = gl_LocalInvocationIndex;
    uint sum = sums[own] = number;
    for (uint reach = 1u; reach < group_size; reach *= 2u) {
        barrier();
        sum += own >= reach ? sums[own - reach] : 0u;
        barrier();
        sums[own] = sum;
    }
    barrier();
    return sum - number;
}
