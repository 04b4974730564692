kernel void with_assembly(global int* a) {
#ifdef __NV_CL_C_VERSION
  asm("membar.gl;");
#endif
  a[get_global_id(0)] = 1;
}

kernel void with_local_memory(global int* a) {
#ifdef __NV_CL_C_VERSION
  local int tile[4];
#endif
  a[get_global_id(0)] = 1;
}

kernel void grow_queue(global int* queue, global int* count) {
  const int vertex = queue[get_global_id(0)];
  queue[atomic_inc(count)] = vertex + 1;
}

kernel void through_integer(global int* a) {
  *(global int*)as_ulong(a) = 1;
}
