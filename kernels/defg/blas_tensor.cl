// The product of matrices on NVIDIA's tensor cores. It follows blas.cl and blas_ptx.cl. The runtime
// defines these:
//   LEFT_ALONG_TERMS, RIGHT_ALONG_TERMS  Whether memory runs along that factor's terms.
//   RUN                                  The elements that one instruction copies.
//
// A group of 8 warps makes a tile of 128 by 128. Each warp has 64 by 32 of it, as 4 bands of 4
// fragments of 16 by 8. A *panel* is 64 bytes of terms of the tile's *lines*, which are its rows or
// its columns. While one pair of panels is multiplied, the next two are on their way to local
// memory, and the next band on its way to the registers.

#define TILE 128
#define STAGES 3
#define OWN (16 / (uint)sizeof(T))  // A lane's terms of one line in a panel.
#define TERMS (4 * OWN)
#define ITEM ((uint)get_local_id(0))

// Tiles that run at the same time lie in bands of 8 rows, so that they share the cache.
Tile tile_in_band(ulong4 size, uint4 tiling) {
  const uint number = (uint)get_group_id(0) % (tiling.z * tiling.w);
  const uint top = number / (8 * tiling.z) * 8;
  const uint height = min(8u, tiling.w - top);
  const uint within = number - top * tiling.z;
  return tile_at(within / height, top + within % height,
                 (uint)get_group_id(0) / (tiling.z * tiling.w), size, tiling);
}

// A panel runs the way that memory does. The exclusive or puts the elements that a warp reads
// together in different banks, where padding would leave no room for three stages.
INLINED uint cell_of(uint line, uint term, bool is_along_terms) {
  return is_along_terms ? line * TERMS + (term ^ (line / 2 * 4 % TERMS))
                        : term * TILE + (line ^ (term % 4 * 2 * OWN));
}

// Starts to copy a panel, with zeros beyond the last line and term.
INLINED void start_panel(local T* panel, global const T* first, ulong line_step, ulong term_step,
                         int lines, int terms, bool is_along_terms) {
  const uint runs = (is_along_terms ? TERMS : TILE) / RUN;
  const int inner = ITEM % runs * RUN;
  const int outer = ITEM / runs;
  const ulong outer_step = is_along_terms ? line_step : term_step;
  first += outer * outer_step + inner * (is_along_terms ? term_step : line_step);
  UNROLLED for (uint more = 0; more < (is_along_terms ? TILE : TERMS); more += GROUP / runs) {
    const int line = is_along_terms ? outer + more : inner;
    const int term = is_along_terms ? inner : outer + more;
    start_copy(panel + cell_of(line, term, is_along_terms), first + more * outer_step, RUN,
               line < lines && term < terms);
  }
}

// A lane's terms of the line `further` past its first. Most of that distance is a plain offset.
INLINED void read_line(T own[OWN], local const T* panel, uint line, uint further,
                       bool is_along_terms) {
  const uint member = ITEM % 4;
  UNROLLED for (uint part = 0; part < OWN; ++part) {
    own[part] = is_along_terms ? panel[cell_of(line, member + 4 * part, true) + further * TERMS]
                               : panel[cell_of(line + further % 32, member, false) +
                                       further / 32 * 32 + 4 * part * TILE];
  }
}

INLINED void read_band(T rows[2][OWN], local const T* panel, uint row, uint band) {
  UNROLLED for (uint lower = 0; lower < 2; ++lower)
      read_line(rows[lower], panel, row, 16 * band + 8 * lower, LEFT_ALONG_TERMS);
}

INLINED void read_columns(T columns[4][OWN], local const T* panel, uint column) {
  UNROLLED for (uint fragment = 0; fragment < 4; ++fragment)
      read_line(columns[fragment], panel, column, 8 * fragment, RIGHT_ALONG_TERMS);
}

// All the loads come first, or each would wait for the store before it.
INLINED void put_band(global T* result, Layout c, Tile tile, uint top, uint left, T sums[4][4],
                      T factor, T kept) {
  T values[16];
  UNROLLED for (uint step = 0; step < 32; ++step) {
    const uint cell = step % 16;
    const uint row = top + cell % 4 / 2 * 8;
    const uint column = left + cell / 4 * 8 + cell % 2;
    const bool is_inside = row < tile.rows && column < tile.columns;
    global T* const element = result + row * c.y + column * c.z;
    if (step < 16) {
      values[cell] = is_inside && kept != 0 ? *element : 0;
    } else if (is_inside) {
      *element = factor * sums[cell / 4][cell % 4] + kept * values[cell];
    }
  }
}

#define START_STAGE(stage)                                                                    \
  start_panel(left_panels[stage], left, a.y, a.z, tile.rows, unread, LEFT_ALONG_TERMS);       \
  start_panel(right_panels[stage], right, b.z, b.y, tile.columns, unread, RIGHT_ALONG_TERMS); \
  END_BATCH();                                                                                \
  left += TERMS * a.z;                                                                        \
  right += TERMS * b.y;                                                                       \
  unread -= TERMS

KERNEL multiply_on_tensor_cores(PARAMETERS) {
  local T left_panels[STAGES][TILE * TERMS] __attribute__((aligned(16)));
  local T right_panels[STAGES][TILE * TERMS] __attribute__((aligned(16)));
  WARP_MEMORY
  const Tile tile = tile_in_band(size, tiling);
  // Each four lanes of a warp hold one line of a fragment.
  const uint line = ITEM % 32 / 4;
  const uint row = ITEM / 128 * 64 + line;
  const uint warp_column = ITEM / 32 % 4 * 32;
  left += place_of(a, tile.row, 0, tile.layer);
  right += place_of(b, 0, tile.column, tile.layer);
  int unread = tile.depth;
  UNROLLED for (uint stage = 0; stage < STAGES; ++stage) {
    START_STAGE(stage);
  }

  T sums[4][4][4] = {{{0}}};
  T rows[2][2][OWN];
  T columns[4][OWN];
  T next_columns[4][OWN];
  FINISH_BATCHES_BUT(STAGES - 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_band(rows[0], left_panels[0], row, 0);
  read_columns(next_columns, right_panels[0], warp_column + line);
#pragma unroll 1
  for (uint done = 0, stage = 0; done < (uint)tile.depth; done += TERMS) {
    const uint next = stage + 1 == STAGES ? 0 : stage + 1;
    UNROLLED for (uint part = 0; part < 4 * OWN; ++part) columns[part / OWN][part % OWN] =
        next_columns[part / OWN][part % OWN];
    UNROLLED for (uint band = 0; band < 3; ++band) {
      read_band(rows[(band + 1) % 2], left_panels[stage], row, band + 1);
      multiply_band(sums[band], rows[band % 2][0], rows[band % 2][1], columns);
    }
    // The last band keeps the tensor cores busy while the next stage is read.
    FINISH_BATCHES_BUT(STAGES - 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    read_band(rows[0], left_panels[next], row, 0);
    read_columns(next_columns, right_panels[next], warp_column + line);
    multiply_band(sums[3], rows[1][0], rows[1][1], columns);
    START_STAGE(stage);
    stage = next;
  }
  FINISH_BATCHES_BUT(0);

  result += place_of(c, tile.row, tile.column, tile.layer);
  UNROLLED for (uint band = 0; band < 4; ++band) put_band(
      result, c, tile, row + 16 * band, warp_column + ITEM % 4 * 2, sums[band], factor, kept);
}
