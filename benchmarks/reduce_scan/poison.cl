// Makes every sum negative, and so wrong. Reading the values brings them to the device as well.
kernel void poison(global const int* values, global int* sums) {
  sums[get_global_id(0)] = ~values[get_global_id(0)];
}
