// `via` is written only where a path improves, and nothing checks the range.
kernel void floydWarshallPass(global uint* distance, global uint* via, uint n, uint pivot) {
  const size_t to = get_global_id(0);
  const size_t from = get_global_id(1);
  const uint detour = distance[from * n + pivot] + distance[pivot * n + to];
  if (detour < distance[from * n + to]) {
    distance[from * n + to] = detour;
    via[from * n + to] = pivot;
  }
}
