// |gx| + |gy| for each channel. The border is left unwritten, and nothing checks the range.
kernel void sobel_filter(global uchar4* image, global uchar4* result) {
  const size_t x = get_global_id(0);
  const size_t y = get_global_id(1);
  const size_t width = get_global_size(0);
  if (x == 0 || y == 0 || x == width - 1 || y == get_global_size(1) - 1) return;

  int4 gx = 0;
  int4 gy = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const int4 pixel = convert_int4(image[(y + dy) * width + x + dx]);
      gx += dx * (dy == 0 ? 2 : 1) * pixel;
      gy += dy * (dx == 0 ? 2 : 1) * pixel;
    }
  }
  result[y * width + x] = convert_uchar4_sat(abs(gx) + abs(gy));
}
