typedef struct {
  int count;
  int start;
} Node;

kernel void takes_other_nodes(global Node* others) {
  others[0].count = 1;
}
