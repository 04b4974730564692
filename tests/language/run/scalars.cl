kernel void convert(char c, uchar uc, short s, uint u, long l, float f, double d,
                    global double* sum) {
  *sum = (double)c + uc + s + u + l + f + d;
}

kernel void raise(global bool* flag, int really) {
  if (really) *flag = true;
}

kernel void invert(global bool* flag) {
  *flag = !*flag;
}

kernel void grow(global long* count) {
  *count += 1;
}

kernel void halve(global float* x) {
  *x /= 2;
}

kernel void fetch(constant int* x, global int* a) {
  a[get_global_id(0)] = *x;
}

kernel void store(global int* to, int x) {
  *to = x;
}
