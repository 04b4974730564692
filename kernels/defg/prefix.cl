// Prefix allocation: the work-items of a group take slots in a shared list, with no lock and at
// most one atomic for the whole group.
#ifndef DEFG_PREFIX_CL
#define DEFG_PREFIX_CL

#define DEFG_NO_ROOM UINT_MAX

// Takes `count` consecutive slots and returns the first, or DEFG_NO_ROOM if they do not all lie
// below `capacity`. The counter counts on regardless, so the host learns how many were wanted.
// Every work-item of the group must call it, with a count of 0 if it has nothing to add.
// `scratch` has room for one uint for each work-item, and is free again on return.
uint defg_prefix_allocate(uint count, volatile global uint* counter, uint capacity,
                          local uint* scratch) {
  const uint items = get_local_size(0) * get_local_size(1) * get_local_size(2);
  const uint item =
      (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);

  uint up_to_here = count;
  for (uint distance = 1; distance < items; distance *= 2) {
    scratch[item] = up_to_here;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= distance) up_to_here += scratch[item - distance];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (item == items - 1) scratch[0] = up_to_here > 0 ? atomic_add(counter, up_to_here) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const ulong end = (ulong)scratch[0] + up_to_here;
  barrier(CLK_LOCAL_MEM_FENCE);
  return end <= capacity ? (uint)(end - count) : DEFG_NO_ROOM;
}

#endif
