// Gaussian elimination with partial pivoting.
#include "panels.cl"

// A GPU's work-item loads so many rows before it uses one, or it would wait for each.
#define BATCH (SHARE == 1 ? 8 : 1)

typedef struct {
  T size;
  int row;
} Candidate;

// Keeps the first of the largest. A NaN never wins.
INLINED void offer(Candidate* best, T size, int row) {
  if (size > best->size || (size == best->size && row < best->row)) *best = (Candidate){size, row};
}

// Gives each work-item the best of the whole group.
INLINED void agree_on(Candidate* best, local Candidate* all) {
  all[ITEM] = *best;
  for (int distance = GROUP / 2; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM < distance) {
      offer(best, all[ITEM + distance].size, all[ITEM + distance].row);
      all[ITEM] = *best;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  *best = all[0];
}

// Eliminates column k of the panel, whose diagonal starts in row `first`. Each group finds the
// pivot among the candidates that the last launch left, and leaves its own for the next column.
// With k = -1 it does only that. A candidate is a magnitude and a row.
KERNEL eliminate(global const T* restrict panel, global T* restrict next_panel,
                 global const T* restrict candidates, global T* restrict next_candidates,
                 global int* pivots, int first, int n, int width, int k) {
  local Candidate offered[GROUP];
  local Candidate found[GROUP];
  const int top = first + k;

  Candidate best = {-1, top};
  for (int group = ITEM; k >= 0 && group < get_num_groups(0); group += GROUP)
    offer(&best, candidates[2 * group], (int)candidates[2 * group + 1]);
  agree_on(&best, offered);
  const int chosen = best.row;
  if (k >= 0 && get_global_id(0) == 0) pivots[top] = chosen;

  global const T* const pivot_row = panel + max(chosen, first) * WIDTH;
  const T pivot = k >= 0 ? pivot_row[k] : 0;
  const T beside_pivot = k >= 0 && k + 1 < width ? pivot_row[k + 1] : 0;
  T upper[SHARE];
  FOR_OWN_COLUMNS(i, c, WIDTH) upper[i] = k >= 0 ? pivot_row[c] : 0;

  const Rows rows = own_rows(first, n);
  best = (Candidate){-1, n - 1};
  for (int start = rows.begin + LINE; start < rows.end; start += BATCH * DOWN) {
    T olds[BATCH][SHARE];
    T leads[BATCH];
    T besides[BATCH];
#pragma unroll
    for (int b = 0; b < BATCH; ++b) {
      const int r = min(start + b * DOWN, rows.end - 1);
      global const T* const row = panel + (r == top ? chosen : r == chosen ? top : r) * WIDTH;
      FOR_OWN_COLUMNS(i, c, WIDTH) olds[b][i] = row[c];
      leads[b] = row[max(k, 0)];
      besides[b] = row[min(k + 1, width - 1)];
    }
#pragma unroll
    for (int b = 0; b < BATCH; ++b) {
      const int r = start + b * DOWN;
      if (r >= rows.end) continue;
      const bool changes = r > top && pivot != 0;
      const T factor = changes ? leads[b] / pivot : 0;
      FOR_OWN_COLUMNS(i, c, WIDTH) {
        next_panel[r * WIDTH + c] = !changes || c < k ? olds[b][i]
                                    : c == k          ? factor
                                                      : olds[b][i] - factor * upper[i];
      }
      if (r > top && k + 1 < width) offer(&best, fabs(besides[b] - factor * beside_pivot), r);
    }
  }
  agree_on(&best, found);
  if (ITEM == 0) {
    next_candidates[2 * get_group_id(0)] = best.size;
    next_candidates[2 * get_group_id(0) + 1] = best.row;
  }
}

// Exchanges each row from `begin` up to `end` with its pivot's, in turn. A group takes WIDTH
// columns.
kernel __attribute__((reqd_work_group_size(ACROSS, 1, 1))) void exchange_rows(
    global T* matrix, global const int* pivots, int columns, int begin, int end) {
  const int left = get_group_id(0) * WIDTH;
  for (int r = begin; r < end; ++r) {
    global T* const one = matrix + (size_t)r * columns + left;
    global T* const other = matrix + (size_t)pivots[r] * columns + left;
    FOR_OWN_COLUMNS(i, c, columns - left) {
      const T held = one[c];
      one[c] = other[c];
      other[c] = held;
    }
  }
}
