#include "absent.h"

kernel void lacks_header(global int* a) {}
