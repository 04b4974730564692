kernel void with_barrier(global int* a) {
  barrier(CLK_GLOBAL_MEM_FENCE);
}
kernel void with_local_id(global int* a) {
  a[get_local_id(0)] = 1;
}
kernel void with_group_count(global int* a) {
  a[0] = get_num_groups(0);
}
kernel void with_local_argument(local int* scratch) {
  scratch[0] = 1;
}
kernel void with_local_array(global int* a) {
  local int tile[4];
  tile[0] = a[0];
}

size_t deepest(void) {
  return get_group_id(0);
}
size_t deeper(void) {
  return deepest();
}
kernel void with_helper(global int* a) {
  a[deeper()] = 1;
}

#define LANE get_local_size(0)
kernel void with_macro(global int* a) {
  a[LANE] = 1;
}

kernel void with_device_macro(global int* a) {
#ifdef cl_nv_compiler_options
  a[get_local_id(1)] = 1;
#endif
}

kernel __attribute__((reqd_work_group_size(4, 2, 1))) void required(global int* a) {
  a[get_local_id(0)] = 1;
}

// Only a comment here calls barrier() or get_local_id(0).
kernel void independent(global int* a) {
  a[get_global_id(0)] = get_global_size(0);
}
