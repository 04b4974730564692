#include "headers/inner.h"

kernel void broken(global int* a) {
#ifndef __SPIR__
  a[0] = only_a_device_sees_this;
#endif
}
