// Small kernels that many tests share. None checks its bounds.

kernel void iota(global int* a, int first) {
  a[get_global_id(0)] = first + (int)get_global_id(0);
}

kernel void bump(global int* a, int amount) {
  a[get_global_id(0)] += amount;
}

kernel void twice(global const int* from, global int* to) {
  to[get_global_id(0)] = 2 * from[get_global_id(0)];
}

kernel void add(global const int* from, global int* to) {
  to[get_global_id(0)] += from[get_global_id(0)];
}

kernel void total(global const int* a, global int* sum) {
  atomic_add(sum, a[get_global_id(0)]);
}
