kernel void store_one(global int* partial) {
  partial[get_global_id(0)] = 1;
}

kernel void maybe_store(global float* x, global bool* flag, int go) {
  if (go) *x = *flag = 0;
}

// The parameter has the kernel's name, and the kernel has a local variable.
kernel void tile(global int* tile) {
  local int pair[2];
  pair[get_local_id(0)] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[get_global_id(0)] = pair[1 - get_local_id(0)];
}
