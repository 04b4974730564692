typedef struct {
  int class;
  int errno;
} template;

kernel void delete (global template* this, int new) {
  this[get_global_id(0)].class = new;
  this[get_global_id(0)].errno = new + 1;
}

kernel void execute(global int* in, global int* out) {
  out[get_global_id(0)] = in[0] + 1;
}
