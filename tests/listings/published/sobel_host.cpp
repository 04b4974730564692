#include "numbers.hpp"
#include "sobel.defg.hpp"

void sobel_app::init_input(defg::Array<std::int32_t>& image1, std::int32_t& Xdim,
                           std::int32_t& Ydim, std::int32_t& BUF_SIZE) {
  Xdim = read_number();
  Ydim = read_number();
  BUF_SIZE = Xdim * Ydim;
  read_numbers(image1, BUF_SIZE);
}

void sobel_app::disp_output(std::span<const std::int32_t> image2, std::int32_t Xdim,
                            std::int32_t Ydim) {
  print_numbers(image2, Xdim * Ydim);
}
