kernel void distant(global int* a) {
  a[0] = 1;
}
