// Each touches only a few pages, so the buffer's size costs nearly nothing.
kernel void stamp_rows(global uchar* bytes, long width) {
  const size_t row = get_global_id(1);
  bytes[row * width + width - 1] = 10 + row;
}

kernel void count_far_ids(global uint* found, global ulong* last) {
  const size_t id = get_global_id(0);
  if (id % (1UL << 30) == 7) atomic_add(found, (uint)(id >> 30));
  if (id == get_global_size(0) - 1) *last = id;
}
