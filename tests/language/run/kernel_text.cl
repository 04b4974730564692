// clang-format off
// The repeated include, the spliced line and the line numbers are the test.
#include "headers/outer.h"
#include "headers/inner.h"
#include "headers/outer.h"
// #include "commented_out.h"

#ifndef FLAG
#define FLAG 0
#endif
#define SPLICED(x) \
  ((x) + 1)

// What would end a C++ string: )" "quotes" \ and a non-ASCII é.
constant char text[] = "\"\\)\"";

kernel void report(global float* a) {
  a[0] = 1 - OFFSET;
  a[1] = SCALE;
  a[2] = FLAG;
  a[3] = outer(SPLICED(1));
  a[4] = sizeof(text) + text[1];
  a[5] = __LINE__;
}

kernel void speak(int n) { printf("kernel %d\n", n); }
