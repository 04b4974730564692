// The gradient magnitude of an 8-bit grey image, with its edges replicated.
kernel void sobel(global const uchar* restrict image, global uchar* restrict result, int width,
                  int height) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const int left = max(x - 1, 0);
  const int right = min(x + 1, width - 1);
  global const uchar* const above = image + (size_t)max(y - 1, 0) * width;
  global const uchar* const row = image + (size_t)y * width;
  global const uchar* const below = image + (size_t)min(y + 1, height - 1) * width;

  const int gx =
      (above[right] + 2 * row[right] + below[right]) - (above[left] + 2 * row[left] + below[left]);
  const int gy =
      (below[left] + 2 * below[x] + below[right]) - (above[left] + 2 * above[x] + above[right]);
  // Below 256, an integer's root is at least 1/2048 from a half: far more than sqrt's error.
  result[(size_t)y * width + x] = min((int)(sqrt((float)(gx * gx + gy * gy)) + 0.5f), 255);
}
