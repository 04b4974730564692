// What the kernels of linear algebra share. The runtime defines T, which is float or double, and
// SIDE: a work-group has SIDE squared items.
//
// In each layer, a kernel makes result = factor * left * right + kept * result. A work-group makes
// one tile of one layer.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define GROUP (SIDE * SIDE)
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
// These keep private arrays in registers.
#define INLINED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")

// The place of the first element, and then the steps to the next row, column and layer.
typedef ulong4 Layout;

// `size` is the result's rows and columns, the terms of each layer's sums, and those of all layers.
// `tiling` is a tile's rows and columns, and how many tiles lie across and down a layer.
// `team` work-items share each sum, where a kernel can do that.
#define PARAMETERS                                                                             \
  global T *result, Layout c, global const T *left, Layout a, global const T *right, Layout b, \
      ulong4 size, uint4 tiling, uint team, T factor, T kept

// `left` has the entries' values, and `a.x` is the place of entry 0. `places` has those of the
// first row's offset and of entry 0's column, and then the first column that takes part.
#define SPARSE_PARAMETERS \
  PARAMETERS, global const int *offsets, global const int *columns, ulong4 places

typedef struct {
  ulong row;
  ulong column;
  ulong layer;
  ulong depth;
  uint rows;
  uint columns;
} Tile;

Tile tile_at(uint across, uint down, uint layer, ulong4 size, uint4 tiling) {
  Tile tile;
  tile.row = (ulong)down * tiling.x;
  tile.column = (ulong)across * tiling.y;
  tile.layer = layer;
  tile.depth = min(size.z, size.w - layer * size.z);
  tile.rows = min((ulong)tiling.x, size.x - tile.row);
  tile.columns = min((ulong)tiling.y, size.y - tile.column);
  return tile;
}

Tile own_tile(ulong4 size, uint4 tiling) {
  const uint band = (uint)get_group_id(0) / tiling.z;
  return tile_at((uint)get_group_id(0) % tiling.z, band % tiling.w, band / tiling.w, size, tiling);
}

ulong place_of(Layout layout, ulong row, ulong column, ulong layer) {
  return layout.x + row * layout.y + column * layout.z + layer * layout.w;
}

// With `kept` at 0, not even a NaN is kept.
void put(global T* element, T value, T kept) {
  *element = kept == 0 ? value : value + kept * *element;
}
