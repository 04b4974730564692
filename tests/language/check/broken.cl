#include "broken.h"

kernel void broken(global int* a) {
  a[0] = undeclared_in_kernel;
}
