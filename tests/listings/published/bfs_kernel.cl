typedef struct {
  int first_edge;
  int edge_count;
} Node;

kernel void kernel1(global Node* nodes, global int* edges, global int* frontier, global int* next,
                    global int* visited, global int* cost, int node_count) {
  const int node = get_global_id(0);
  if (node >= node_count || !frontier[node]) return;
  frontier[node] = 0;
  for (int i = 0; i < nodes[node].edge_count; ++i) {
    const int neighbour = edges[nodes[node].first_edge + i];
    if (visited[neighbour]) continue;
    cost[neighbour] = cost[node] + 1;
    next[neighbour] = 1;
  }
}

kernel void kernel2(global int* frontier, global int* next, global int* visited, global int* STOP,
                    int node_count) {
  const int node = get_global_id(0);
  if (node >= node_count || !next[node]) return;
  next[node] = 0;
  frontier[node] = 1;
  visited[node] = 1;
  *STOP = 1;
}
