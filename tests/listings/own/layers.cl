typedef struct {
  int begin;
  int end;
} Task;

// A task is ready for the layer after the last of those it needs. Layers count from 1.
kernel void find_ready(global Task* tasks, global int* needs, global int* layer,
                       global int* waiting, global int* ready, int task_count) {
  const int task = get_global_id(0);
  if (task >= task_count || !waiting[task]) return;
  int last = 0;
  for (int link = tasks[task].begin; link < tasks[task].end; ++link) {
    if (layer[needs[link]] < 0) return;
    last = max(last, layer[needs[link]]);
  }
  waiting[task] = 0;
  ready[task] = last + 1;
}

kernel void schedule(global int* ready, global int* layer, global int* progress) {
  const size_t task = get_global_id(0);
  if (!ready[task]) return;
  layer[task] = ready[task];
  ready[task] = 0;
  *progress = 1;
}
