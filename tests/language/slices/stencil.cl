// Lopsided, so that a halo taken from the wrong side or from an earlier step shows.
kernel void blur(global const int* from, global int* to, int reach) {
  const int width = get_global_size(0);
  const int y = get_global_id(1);
  const int at = y * width + get_global_id(0);
  const int above = y >= reach ? from[at - reach * width] : 0;
  const int below = y + reach < get_global_size(1) ? from[at + reach * width] : 0;
  to[at] = 1 + (above + 2 * from[at] + 3 * below) % 1009;
}

kernel void look_up(global const int* table, global int* cells) {
  const int at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  cells[at] = table[cells[at]];
}
