#include "numbers.hpp"
#include "widest.defg.hpp"

void widest_app::load(std::int32_t& TOWNS, std::int32_t& PAIRS, defg::Array<std::int32_t>& width,
                      defg::Array<std::int32_t>& hub) {
  TOWNS = read_number();
  PAIRS = TOWNS * TOWNS;
  read_numbers(width, PAIRS);
  read_numbers(hub, PAIRS);
}

void widest_app::show(std::int32_t PAIRS, std::span<const std::int32_t> width,
                      std::span<const std::int32_t> hub) {
  print_numbers(width, PAIRS);
  print_numbers(hub, PAIRS);
}
