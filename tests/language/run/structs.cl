typedef struct {
  char tag;
  float3 position;
} Inner;

typedef struct Outer {
  short id;
  Inner inner[2];
  long weights[2][3];
  uchar last;
} Outer;

typedef struct __attribute__((packed)) {
  char tag;
  int number;
  short rest;
} Packed;

struct Node {
  int start;
  int count;
};

kernel void touch_outer(global Outer* items) {
  global Outer* item = items + get_global_id(0);
  item->inner[1].position.z += item->id + item->inner[0].tag;
  item->weights[1][2] *= 2;
  item->last = sizeof(Outer);
}

kernel void touch_packed(global Packed* items) {
  items[get_global_id(0)].number += items[get_global_id(0)].tag + items[get_global_id(0)].rest;
}

kernel void shift(global struct Node* nodes, struct Node by) {
  nodes[get_global_id(0)].start += by.start;
  nodes[get_global_id(0)].count += by.count;
}
