kernel void in_double(global double* x) {
  *x = *x / 4 + 1;
}

kernel void in_float(global float* x) {
  *x = *x / 4 + 1;
}
