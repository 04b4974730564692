#ifndef INNER_H
#define INNER_H
int inner(int x) {
  return x + 1;
}
#endif
