#pragma once
#include "inner.h"
int outer(int x) {
  return inner(x) * 10;
}
