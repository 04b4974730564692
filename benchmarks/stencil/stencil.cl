// One Jacobi step, with the edges replicated. No product feeds a sum, so no compiler can fuse the
// two, and every device gives the same bits.
kernel void average_neighbours(global const float* restrict grid, global float* restrict next,
                               int side) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const size_t row = (size_t)y * side;
  const float across = grid[row + max(x - 1, 0)] + grid[row + min(x + 1, side - 1)];
  const float down =
      grid[(size_t)max(y - 1, 0) * side + x] + grid[(size_t)min(y + 1, side - 1) * side + x];
  next[row + x] = (across + down) * 0.25f;
}
