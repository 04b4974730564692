kernel void multiply(global const int* starts, global const int* columns, global const int* weights,
                     global const int* x, global int* y) {
  const int row = get_global_id(0);
  int sum = 0;
  for (int at = starts[row]; at < starts[row + 1]; ++at) sum += weights[at] * x[columns[at]];
  y[row] = sum;
}

kernel void label(global const int* starts, global int* weights) {
  const int row = get_global_id(0);
  for (int at = starts[row]; at < starts[row + 1]; ++at) weights[at] = row + 1;
}

// Reads backwards, and writes only every other element.
kernel void spread(global const int* x, global int* pairs) {
  const int at = get_global_id(0);
  pairs[2 * at] = x[get_global_size(0) - 1 - at];
}
