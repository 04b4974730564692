// The gradient magnitude of each of an image's four channels, with its edges replicated. The range
// is the image: the kernel takes its size from there, and has no bounds check.
kernel void sobel_rgba(global const uchar4* restrict image, global uchar4* restrict result) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const int width = get_global_size(0);
  const int height = get_global_size(1);
  const int left = max(x - 1, 0);
  const int right = min(x + 1, width - 1);
  global const uchar4* const above = image + (size_t)max(y - 1, 0) * width;
  global const uchar4* const row = image + (size_t)y * width;
  global const uchar4* const below = image + (size_t)min(y + 1, height - 1) * width;

  // Both masks share the two diagonals.
  const int4 falling = convert_int4(below[right]) - convert_int4(above[left]);
  const int4 rising = convert_int4(above[right]) - convert_int4(below[left]);
  const int4 gx = falling + rising + 2 * (convert_int4(row[right]) - convert_int4(row[left]));
  const int4 gy = falling - rising + 2 * (convert_int4(below[x]) - convert_int4(above[x]));
  const float4 magnitude = sqrt(convert_float4(gx * gx + gy * gy));
  result[(size_t)y * width + x] = convert_uchar4_sat(magnitude + 0.5f);
}
