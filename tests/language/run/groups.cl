kernel void group_sums(global const int* a, global long* sums, local long* scratch) {
  scratch[get_local_id(0)] = a[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  long sum = 0;
  for (size_t i = 0; i < get_local_size(0); ++i) sum += scratch[i];
  sums[get_group_id(0)] = sum;
}

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void mirror(global int* a) {
  local int tile[4];
  tile[get_local_id(0)] = a[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  a[get_global_id(0)] = tile[3 - get_local_id(0)];
}

kernel void layout(global int* a) {
  if (get_global_id(0) + get_global_id(1) > 0) return;
  a[0] = get_local_size(0);
  a[1] = get_local_size(1);
  a[2] = get_num_groups(0);
  a[3] = get_num_groups(1);
}
