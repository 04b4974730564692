// The built-in functions are called from helpers, which know nothing of the kernel's arguments.

static uint linear_id(void) {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
         get_global_id(0);
}

static uint digits(size_t x, size_t y, size_t z) {
  return x + 1000 * y + 1000000 * z;
}

#define DIGITS_OF(function) digits(function(0), function(1), function(2))

static uint4 position(void) {
  return (uint4)(DIGITS_OF(get_global_id), DIGITS_OF(get_global_size), DIGITS_OF(get_global_offset),
                 get_work_dim());
}

static uint4 position_in_groups(void) {
  return (uint4)(DIGITS_OF(get_group_id), DIGITS_OF(get_num_groups), DIGITS_OF(get_local_id),
                 DIGITS_OF(get_local_size));
}

kernel void locate(global uint4* found) {
  found[linear_id()] = position();
}

kernel void locate_group(global uint4* found) {
  found[linear_id()] = position_in_groups();
}

// Each group reverses its five elements, and adds its own number.
#define MIRROR(tile)                      \
  tile[get_local_id(0)] = a[linear_id()]; \
  barrier(CLK_LOCAL_MEM_FENCE);           \
  a[linear_id()] = tile[4 - get_local_id(0)] + get_group_id(0)

kernel void mirror(global int* a) {
  local int tile[5];
  MIRROR(tile);
}

kernel void mirror_through(global int* a, local int* tile) {
  MIRROR(tile);
}

kernel __attribute__((reqd_work_group_size(5, 1, 1))) void mirror_required(global int* a) {
  local int tile[5];
  MIRROR(tile);
}

#define DEFINE_MIRROR(name)         \
  kernel void name(global int* a) { \
    local int tile[5];              \
    MIRROR(tile);                   \
  }
DEFINE_MIRROR(mirror_generated)
