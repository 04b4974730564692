kernel void widen(uint town, uint towns, global uint* width, global uint* hub) {
  const size_t row = get_global_id(1) * towns;
  const size_t column = get_global_id(0);
  const uint narrowest = min(width[row + town], width[town * towns + column]);
  if (narrowest <= width[row + column]) return;
  width[row + column] = narrowest;
  hub[row + column] = town;
}
