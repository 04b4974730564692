#include "floydwarshall.defg.hpp"
#include "numbers.hpp"

void floydwarshall_app::init_input(defg::Array<std::int32_t>& buffer1,
                                   defg::Array<std::int32_t>& buffer2, std::int32_t& NODE_CNT,
                                   std::int32_t& BUF_SIZE) {
  NODE_CNT = read_number();
  BUF_SIZE = NODE_CNT * NODE_CNT;
  read_numbers(buffer1, BUF_SIZE);
  read_numbers(buffer2, BUF_SIZE);
}

void floydwarshall_app::disp_output(std::span<const std::int32_t> buffer1,
                                    std::span<const std::int32_t> buffer2, std::int32_t NODE_CNT) {
  print_numbers(buffer1, NODE_CNT * NODE_CNT);
  print_numbers(buffer2, NODE_CNT * NODE_CNT);
}
