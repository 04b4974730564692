#pragma once

#include <memory>

#include "blas/placed_product.hpp"
#include "device/kernel_builds.hpp"
#include "program/entry_point.hpp"

namespace defg::rt {

/// One of the kernels that follow kernels/defg/blas.cl.
struct ProductKernel {  // NOLINT(bugprone-exception-escape): as for EntryPoint
  /// False if the device cannot run it in groups of `items`.
  bool try_to_make(Device& device, const cl::Program& program, std::size_t items);

  const char* name;
  const char* label;  ///< For profiles.
  EntryPoint entry = {};
  std::size_t group = 0;
};

/// How a kernel's work-groups share a product.
struct Tiling {
  ProductKernel* kernel;
  std::size_t rows;
  std::size_t columns;
  std::size_t team = 1;
  /// Where tiles are few, several groups share their sums, each with at least so many terms.
  std::size_t least_depth = SIZE_MAX;
  std::size_t groups_per_unit = 4;  ///< As many as keep a GPU's compute unit busy.
};

/// Drives the runtime's own kernels, for one precision on one device. They take any steps.
class ProductKernels {
 public:
  ProductKernels(Session& session, Device& device, std::size_t element_size);

  /// Whether the device gets the kernels in which a work-item is a core.
  bool is_for_cpu() const { return is_for_cpu_; }
  /// Does nothing after the first call.
  void build();
  /// Each returns the event of its last command, if the device needs one.
  cl::Event queue(Product product, ProductMemory memory);
  cl::Event queue_dense(const Product& product, const ProductMemory& memory, const Tiling& tiling);

 private:
  bool try_to_build(std::size_t side);
  Tiling sum_tiling(const Product& product);
  Tiling sparse_tiling(const Product& product);
  Tiling vector_tiling(const Product& product);
  Tiling matrix_tiling(const Product& product);

  cl::Event queue_in_slices(const Product& product, const ProductMemory& memory,
                            const Tiling& tiling, std::size_t slices);
  bool try_to_hold_partial_sums(std::size_t elements);
  /// `all_terms` are those of all layers together.
  cl::Event launch(const Product& product, const ProductMemory& memory, const Tiling& tiling,
                   std::size_t all_terms);

  Session& session_;
  Device& device_;
  std::size_t element_size_;
  bool is_for_cpu_;
  std::size_t group_ = 0;  ///< 0 until the kernels are built.
  ProductKernel add_{"add", "a sum of matrices"};
  ProductKernel multiply_sparse_{"multiply_sparse", "a sparse product"};
  ProductKernel multiply_vector_{"multiply_vector", "a product with a vector"};
  ProductKernel multiply_{"multiply", "a product of matrices"};
  std::unique_ptr<Storage> partial_sums_;
  Storage one_;
};

/// The start of a source that follows kernels/defg/blas.cl.
std::string product_prelude();
/// Builds such a source, for groups of `side` squared items. A timed program does not count that.
cl::Program build_product_kernels(Device& device, const KernelSource& source,
                                  std::size_t element_size, std::size_t side,
                                  SourceVariant::Macros macros = {});

}  // namespace defg::rt
