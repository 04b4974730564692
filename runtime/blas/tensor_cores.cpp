#include "blas/tensor_cores.hpp"

#include <fmt/core.h>

#include <random>

#include "base/bytes.hpp"
#include "blas/compute_capability.hpp"

namespace defg::rt {

extern const char* const blas_ptx_kernels;
extern const char* const blas_tensor_kernels;

namespace {

// These follow the kernel.
constexpr std::size_t tensor_group_side = 16;
constexpr std::size_t tensor_tile = 128;
/// Floats are multiplied so fast that they must be copied 16 bytes at a time. Doubles lose by it.
constexpr std::size_t long_run = 4;

constexpr KernelSource ptx_source(const char* options) {
  return {
      KernelSource::Kind::Library, "defg/blas_tensor.cl", options, [] {
        return tensor_core_text(std::string("#line 1 \"defg/blas_ptx.cl\"\n") + blas_ptx_kernels);
      }};
}

constexpr KernelSource tf32_source = ptx_source("-DTF32");
constexpr KernelSource small_fp64_source = ptx_source("-DFP64_8X8X4");
constexpr KernelSource large_fp64_source = ptx_source("-DFP64_16X8X8");

/// Whether each run along its rows is whole and aligned. That lasts when `queue_dense` cuts the
/// sums, since it cuts them at multiples of 64.
bool has_long_runs(const StridedMatrix& matrix, const OperandMemory& memory, std::size_t layers) {
  return matrix.column_step == 1 &&
         std::ranges::all_of(std::array{matrix.offset - memory.first, matrix.columns,
                                        matrix.row_step, layers > 1 ? matrix.layer_step : 0},
                             [](std::size_t number) { return number % long_run == 0; });
}

/// A block within a margin of numbers that would show in a sum.
template <class T>
class TestMatrix {
 public:
  TestMatrix(Session& session, std::size_t rows, std::size_t columns, bool is_transposed,
             std::size_t margin, T fraction)
      : values((rows + 2 * margin) * (columns + 2 * margin)),
        storage(session, "a test of tensor cores", values.size() * sizeof(T), sizeof(T)),
        matrix((is_transposed
                    ? StridedMatrix::packed(storage, columns + 2 * margin, rows + 2 * margin)
                          .transposed()
                    : StridedMatrix::packed(storage, rows + 2 * margin, columns + 2 * margin))
                   .block(margin, margin, 0, rows, columns)) {
    std::minstd_rand random(to<unsigned>(values.size()));
    for (T& value : values) value = static_cast<T>(random() % 15 + 1) + fraction;
    copy_bytes(std::as_bytes(std::span(values)), storage.write_on_host(storage.all()));
  }

  T& at(std::size_t row, std::size_t column) {
    return values[matrix.block(row, column, 0, 1, 1).offset];
  }

  std::vector<T> values;
  Storage storage;
  StridedMatrix matrix;
};

}  // namespace

std::string tensor_core_text(const std::string& instructions) {
  return "#define LEFT_ALONG_TERMS DEFG_VALUE_OF_LEFT\n"
         "#define RIGHT_ALONG_TERMS DEFG_VALUE_OF_RIGHT\n#define RUN DEFG_VALUE_OF_RUN\n" +
         product_prelude() + instructions + "#line 1 \"defg/blas_tensor.cl\"\n" +
         blas_tensor_kernels;
}

const KernelSource* tensor_core_source(const Device& device, std::size_t element_size) {
  const std::optional<ComputeCapability> capability = compute_capability_of(device.handle());
  if (!capability || capability->major < 8) return nullptr;
  if (element_size == sizeof(float)) return &tf32_source;
  // Only the models for data centres are fast with doubles.
  if (capability->minor != 0 || capability->major > 10) return nullptr;
  return capability->major == 8 ? &small_fp64_source : &large_fp64_source;
}

/// No side is a multiple of more than it must be, and every sum is exact.
template <class T>
bool TensorCores::passes_test(const Variant& variant) {
  const std::size_t run = variant.run;
  const ProductSize size{align_up(tensor_tile + 3, run), align_up(tensor_tile + 9, run),
                         align_up(65, run)};
  const T fraction = std::is_same_v<T, double> ? T{0x1p-30} : 0;
  TestMatrix<T> left(session_, size.rows, size.depth, !variant.is_left_along_terms, run, fraction);
  TestMatrix<T> right(session_, size.depth, size.columns, variant.is_right_along_terms, run, 0);
  TestMatrix<T> result(session_, size.rows, size.columns, false, 1, 0);
  const Product product{Product::Kind::Dense, sizeof(T),   result.matrix, -3, 2,
                        left.matrix,          right.matrix};
  ProductPlacement placement;
  if (!placement.try_to_hold(device_, product, true)) return false;
  placement.record(device_, queue(variant, product, placement.upload(device_, product)));

  for (std::size_t cell = 0; cell < size.rows * size.columns; ++cell) {
    const std::size_t row = cell / size.columns;
    const std::size_t column = cell % size.columns;
    T sum = 0;
    for (std::size_t term = 0; term < size.depth; ++term)
      sum += left.at(row, term) * right.at(term, column);
    result.at(row, column) = 2 * sum - 3 * result.at(row, column);
  }
  const auto* const found =
      reinterpret_cast<const T*>(result.storage.read_on_host(result.storage.all()));
  return std::equal(result.values.begin(), result.values.end(), found);
}

TensorCores::Variant TensorCores::variant_for(const Product& product, std::size_t run) {
  return {product.left.is_row_major(), !product.right.is_row_major(), run};
}

bool TensorCores::try_to_add(const Variant& variant) {
  if (variants_.contains(variant)) return true;
  try {
    const cl::Program program =
        build_product_kernels(device_, source_, element_size_, tensor_group_side,
                              {{"LEFT", variant.is_left_along_terms ? "1" : "0"},
                               {"RIGHT", variant.is_right_along_terms ? "1" : "0"},
                               {"RUN", std::to_string(variant.run)}});
    // Its arrays take all of 48 KiB. NVIDIA's driver reports a few bytes more, and yet runs it.
    constexpr const char* name = "multiply_on_tensor_cores";
    variants_.emplace(variant, ProductKernel{name, "a product on tensor cores",
                                             EntryPoint(cl::Kernel(program, name)),
                                             tensor_group_side * tensor_group_side});
    return element_size_ == sizeof(float) ? passes_test<float>(variant)
                                          : passes_test<double>(variant);
  } catch (const std::exception&) {
    return false;
  }
}

bool TensorCores::try_to_prepare(const Product& product) {
  if (has_failed_) return false;
  const Product by_rows = product.result.is_row_major() ? product : product.transposed();
  has_failed_ = !try_to_add(variant_for(by_rows, 1)) ||
                (element_size_ == sizeof(float) && !try_to_add(variant_for(by_rows, long_run)));
  if (Recorder* const recorder = session_.recorder(); recorder != nullptr && has_failed_) {
    recorder->remark(fmt::format(
        "ran without the tensor cores of {}, which did not pass their test", device_.info().name));
  }
  return !has_failed_;
}

cl::Event TensorCores::queue(Product product, ProductMemory memory) {
  if (!product.result.is_row_major()) transpose(product, memory);
  const auto suits = [&](const StridedMatrix& matrix, const OperandMemory& operand) {
    return has_long_runs(matrix.is_row_major() ? matrix : matrix.transposed(), operand,
                         product.layers);
  };
  const bool is_long = element_size_ == sizeof(float) && suits(product.left, memory.left) &&
                       suits(product.right, memory.right);
  return queue(variant_for(product, is_long ? long_run : 1), product, memory);
}

cl::Event TensorCores::queue(const Variant& variant, const Product& product,
                             const ProductMemory& memory) {
  constexpr std::size_t least_depth = 256;
  return kernels_.queue_dense(
      product, memory, {&variants_.at(variant), tensor_tile, tensor_tile, 1, least_depth, 1});
}

}  // namespace defg::rt
