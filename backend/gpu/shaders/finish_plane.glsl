// Ends a run that began by zeroing a grid's plane. As on the host, the zeros count only if some cell was written.
// The table has the addresses of the current and the previous cells, and their number. The mark follows the current.
void main() {
    uint cell = this_lane();
    if (cell >= t[1].x) return;
    Words current = Words(t[0].xy);
    Words previous = Words(t[0].zw);
    if (current.at[t[1].x] != 0u) {
        previous.at[cell] = current.at[cell];
    } else {
        current.at[cell] = previous.at[cell];
    }
}
