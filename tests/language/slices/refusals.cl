typedef struct {
  int key;
  float weight;
} Pair;

kernel void move(global const int* from, global int* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void store(global int* to, int value) {
  to[get_global_id(0)] = value;
}

kernel void collect(global int* list, global int* count, global const int* limit, int step) {
  list[min(atomic_add(count, step), *limit)] = 1;
}

kernel void collect_untyped(global void* list, global int* count) {
  ((global int*)list)[atomic_inc(count)] = 1;
}

kernel void mixed(global float* reals, global bool* flag, global Pair* pairs) {
  reals[0] = pairs[0].weight = *flag = true;
}

void elsewhere(global int* cells);
kernel void hand_over(global int* cells) {
  elsewhere(cells);
}

static int lane(void) {
  int id = 0;
  __asm__("mov.u32 %0, %%ctaid.x;" : "=r"(id));
  return id;
}

kernel void assembly(global int* to) {
  to[get_global_id(0)] = lane();
}
