// libclang types these parameters as arrays, though they are pointers.
void add_two(global int numbers[]) {
  numbers[get_global_id(0)] += 2;
}

kernel void subscript(global int w[]) {
  w[get_global_id(0)] = 1;
}
kernel void through_helper(global int* w) {
  add_two(w);
}
kernel void stepped(global int w[]) {
  w += get_global_id(0);
  *w++ *= 2;
}
kernel void reassigned(global int unused[], global int w[]) {
  unused = w;
  unused[get_global_id(0)] += 10;
}
kernel void rows(global int w[][2]) {
  (*w)[1] = w[1][0] + 100;
}
kernel void first_of(global int w[], global int first[]) {
  atomic_add(first, *w);
}
