// The border is left unwritten, and nothing checks the range.
kernel void darkest_neighbour(global uchar4* eroded, global uchar4* original) {
  const size_t columns = get_global_size(0);
  if (get_global_id(0) == 0 || get_global_id(0) + 1 == columns) return;
  if (get_global_id(1) == 0 || get_global_id(1) + 1 == get_global_size(1)) return;
  const size_t at = get_global_id(1) * columns + get_global_id(0);
  eroded[at] = min(min(original[at - 1], original[at + 1]),
                   min(original[at - columns], original[at + columns]));
}
