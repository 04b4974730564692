size_t flat_id(void) {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
         get_global_id(0);
}

size_t volume(void) {
  size_t items = 1;
  for (uint axis = 0; axis < get_work_dim(); ++axis) items *= get_global_size(axis);
  return items;
}

// No bounds check: a stray work-item shows in `count`, and a wrong size in `cells`.
kernel void visit(global int* cells, global int* count) {
  atomic_inc(count);
  cells[flat_id()] += volume() + get_global_offset(0);
}

kernel void count_only(global int* count) {
  atomic_inc(count);
}

kernel void through_another(global int* cells, global int* count) {
  visit(cells, count);
}
