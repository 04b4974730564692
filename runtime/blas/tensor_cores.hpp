#pragma once

#include <map>

#include "blas/product_kernels.hpp"

namespace defg::rt {

/// Null unless the device has tensor cores that are fast in this precision. For floats that is
/// TF32.
const KernelSource* tensor_core_source(const Device& device, std::size_t element_size);
/// kernels/defg/blas_tensor.cl, over a text that defines what blas_ptx.cl does.
std::string tensor_core_text(const std::string& instructions);

/// The product of matrices on NVIDIA's tensor cores. No standard promises that inline PTX works, so
/// it serves a device only after it has built there and passed a test.
class TensorCores {
 public:
  TensorCores(Session& session, Device& device, ProductKernels& kernels, const KernelSource& source,
              std::size_t element_size)
      : session_(session),
        device_(device),
        kernels_(kernels),
        source_(source),
        element_size_(element_size) {}

  /// Builds and tests the kernels for the first product with these transposes, which begins a
  /// statement.
  bool try_to_prepare(const Product& product);
  /// It must be the product that was last prepared.
  cl::Event queue(Product product, ProductMemory memory);

 private:
  /// Each is a kernel of its own.
  struct Variant {
    bool is_left_along_terms;
    bool is_right_along_terms;
    std::size_t run;  ///< The elements that are copied at once.

    auto operator<=>(const Variant&) const = default;
  };

  static Variant variant_for(const Product& product, std::size_t run);
  bool try_to_add(const Variant& variant);
  template <class T>
  bool passes_test(const Variant& variant);
  cl::Event queue(const Variant& variant, const Product& product, const ProductMemory& memory);

  Session& session_;
  Device& device_;
  ProductKernels& kernels_;
  const KernelSource& source_;
  std::size_t element_size_;
  std::map<Variant, ProductKernel> variants_;
  bool has_failed_ = false;
};

}  // namespace defg::rt
