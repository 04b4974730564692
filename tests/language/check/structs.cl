typedef struct {
  int start;
  int count;
} Node;

typedef struct {
  float x;
  float y;
} Point;

kernel void takes_nodes(global Node* nodes) {
  nodes[0].count = 1;
}
kernel void takes_point(Point point) {}
