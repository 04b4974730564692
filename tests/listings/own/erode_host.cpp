#include "erode.defg.hpp"
#include "numbers.hpp"

void erode_app::load(std::int32_t& COLUMNS, std::int32_t& ROWS, std::int32_t& PIXELS,
                     defg::Array<std::int32_t>& original) {
  COLUMNS = read_number();
  ROWS = read_number();
  PIXELS = COLUMNS * ROWS;
  read_numbers(original, PIXELS);
}

void erode_app::show(std::int32_t PIXELS, std::span<const std::int32_t> eroded) {
  print_numbers(eroded, PIXELS);
}
