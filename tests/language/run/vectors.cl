kernel void scale(global float4* points, float4 by) {
  points[get_global_id(0)] *= by;
}

kernel void rotate3(global float3* points) {
  points[get_global_id(0)] = points[get_global_id(0)].yzx;
}

kernel void add_one(global float* numbers) {
  numbers[get_global_id(0)] += 1;
}

kernel void reverse_bytes(global uchar4* words) {
  words[get_global_id(0)] = words[get_global_id(0)].wzyx;
}

kernel void square(global const half* from, global half* to) {
  const float x = vload_half(get_global_id(0), from);
  vstore_half(x * x, get_global_id(0), to);
}

kernel void widest(global long16* numbers) {
  numbers[get_global_id(0)].sf += 1;
}
