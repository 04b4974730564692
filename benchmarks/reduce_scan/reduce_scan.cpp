#include "harness/devices.hpp"
#include "harness/timings.hpp"
#include "reduce_scan.defg.hpp"
#include "summands.hpp"

namespace {

bench::Summands summands;
bench::Timings timings;

}  // namespace

namespace reduce_scan_app {

void load(defg::Array<std::int32_t>& values) {
  std::ranges::copy(summands.draw(values.size()), values.begin());
}

void verify(std::int32_t total, std::span<const std::int32_t> sums) {
  summands.verify(total, sums);
}

void record(double reduce_seconds, double scan_seconds) {
  timings.record("reduce", reduce_seconds);
  timings.record("scan", scan_seconds);
}

void report(std::int32_t warmups) {
  bench::print_devices();
  timings.print_medians(warmups);
}

}  // namespace reduce_scan_app
