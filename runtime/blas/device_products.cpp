#include "blas/device_products.hpp"

#include <fmt/core.h>

#include "defg/internal/environment.hpp"

namespace defg::rt {

DeviceProducts::DeviceProducts(Session& session, Device& device, std::size_t element_size)
    : session_(session), device_(device), kernels_(session, device, element_size) {
  if (const KernelSource* const source = tensor_core_source(device, element_size))
    tensor_cores_.emplace(session, device, kernels_, *source, element_size);
}

std::optional<DeviceProducts::Route> DeviceProducts::route_from_environment() {
  const std::string name = variable("DEFG_GEMM");
  if (name.empty()) return std::nullopt;
  if (name == "plain") return Route::Plain;
  if (name == "clblast") return Route::Clblast;
  fail(fmt::format("DEFG_GEMM must be 'plain' or 'clblast', not '{}'", name));
}

DeviceProducts::Route DeviceProducts::route_for(const Product& product) {
  if (!product.is_of_matrices()) return Route::Plain;
  const bool suits_clblast = ClblastGemm::can_describe(product);
  if (forced_route_) return suits_clblast ? *forced_route_ : Route::Plain;
  const auto [rows, columns, depth, layers] = product.size();
  const double multiplications = product.multiplications();
  // Less would leave most of their tiles empty.
  if (tensor_cores_ && (product.is_coarse || product.element_size == sizeof(double)) &&
      std::min(rows, columns) >= 64 && multiplications >= 0x1p24 &&
      tensor_cores_->try_to_prepare(product))
    return Route::TensorCores;
  // Less would repay neither its long build nor the padded copies that it makes.
  const bool is_large =
      std::min({rows, columns, depth}) >= 128 && multiplications >= 0x1p27 * real(layers);
  return suits_clblast && is_large && !kernels_.is_for_cpu() ? Route::Clblast : Route::Plain;
}

bool DeviceProducts::try_to_hold(const Product& product, bool prefers_all,
                                 std::span<Storage* const> others) {
  route_ = route_for(product);
  // A piece may start where its buffer does.
  const auto is_too_far = [&](const StridedMatrix* matrix) {
    return matrix->hull(product.layers, 1).end > ClblastGemm::most_elements;
  };
  if (route_ == Route::Clblast &&
      std::ranges::any_of(std::array{&product.result, &product.left, &product.right}, is_too_far))
    return false;
  return placement_.try_to_hold(device_, product, prefers_all, others);
}

cl::Event DeviceProducts::queue_on_route(Product& product) {
  if (route_ == Route::Plain) return kernels_.queue(product, memory_);
  if (route_ == Route::TensorCores) return tensor_cores_->queue(product, memory_);
  if (!product.result.is_row_major()) transpose(product, memory_);
  if (!clblast_) clblast_.emplace(session_, device_, product.element_size);
  return clblast_->queue(product, memory_);
}

void DeviceProducts::queue(Product product) {
  placement_.record(device_, queue_on_route(product));
}

}  // namespace defg::rt
