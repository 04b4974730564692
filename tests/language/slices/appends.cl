#include <defg/prefix.cl>

// Each work-item lists its own position 0, 1 or 2 times, and its value in a second list.
kernel void list_cells(global const int* cells, global int* places, global long* values,
                       global uint* count, uint capacity, local uint* scratch) {
  const int at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  const uint copies = cells[at] % 3;
  const uint first = defg_prefix_allocate(copies, count, capacity, scratch);
  if (first == DEFG_NO_ROOM) return;
  for (uint slot = first; slot < first + copies; ++slot) {
    places[slot] = at;
    values[slot] = cells[at];
  }
}
