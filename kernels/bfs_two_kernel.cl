// Breadth-first search by the method of Harish and Narayanan (2007): two launches for each level,
// one work-item for each vertex. The arcs of vertex v are targets[offsets[v] .. offsets[v + 1]).

// Marks the unvisited neighbours of the frontier. All who write one cost write the same value.
kernel void expand_frontier(global const int* offsets, global const int* targets,
                            global uchar* frontier, global uchar* reached,
                            global const uchar* visited, global int* cost) {
  const size_t vertex = get_global_id(0);
  if (!frontier[vertex]) return;
  frontier[vertex] = 0;
  const int next_cost = cost[vertex] + 1;
  const int end = offsets[vertex + 1];
  for (int arc = offsets[vertex]; arc < end; ++arc) {
    const int neighbour = targets[arc];
    if (visited[neighbour]) continue;
    cost[neighbour] = next_cost;
    reached[neighbour] = 1;
  }
}

// Makes the marked vertices the next frontier, and sets `grew` if there are any.
kernel void advance_frontier(global uchar* frontier, global uchar* reached, global uchar* visited,
                             global int* grew) {
  const size_t vertex = get_global_id(0);
  if (!reached[vertex]) return;
  reached[vertex] = 0;
  frontier[vertex] = 1;
  visited[vertex] = 1;
  *grew = 1;
}
