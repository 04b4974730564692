#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// The swings grow towards the middle, so a running extreme keeps changing from either end. Reals
// are whole numbers whose sums are exact in any order.
kernel void generate(global bool* bools, global char* chars, global uchar* uchars,
                     global short* shorts, global ushort* ushorts, global int* ints,
                     global uint* uints, global long* longs, global ulong* ulongs,
                     global half* halves, global float* floats, global double* doubles) {
  const uint at = get_global_id(0);
  const uint count = get_global_size(0);
  uint hash = (at + 1) * 2654435761u;
  hash = (hash ^ hash >> 15) * 2246822519u >> 8;
  const int swing = hash % (1 + 60000L * min(at, count - at) / count) + 1;
  const int value = hash & 0x1000 ? swing : -swing;
  bools[at] = at == count / 2;
  chars[at] = value / 256;
  uchars[at] = hash;
  shorts[at] = value;
  ushorts[at] = 65000 - swing;
  ints[at] = value;
  uints[at] = 0x7FFFF000u + swing;
  longs[at] = value * 0x10000001L;
  ulongs[at] = 0x7FFFFFFFFFFFF000UL + swing;
  vstore_half(hash % 3 - 1.0f, at, halves);
  floats[at] = -40000 - value;
  doubles[at] = 40000 + value;
}

kernel void fill(global long* longs, global ulong* ulongs, global double* doubles, long first_half,
                 long second_half, double real) {
  const uint at = get_global_id(0);
  ulongs[at] = longs[at] = at < get_global_size(0) / 2 ? first_half : second_half;
  doubles[at] = real * (1 + at % 5);
}
