#include "blas/product_kernels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace defg::rt {

extern const char* const blas_kernels;
extern const char* const blas_cpu_kernels;
extern const char* const blas_gpu_kernels;

namespace {

constexpr KernelSource cpu_source{
    KernelSource::Kind::Library, "defg/blas_cpu.cl", "",
    [] { return product_prelude() + "#line 1 \"defg/blas_cpu.cl\"\n" + blas_cpu_kernels; }};
constexpr KernelSource gpu_source{
    KernelSource::Kind::Library, "defg/blas_gpu.cl", "",
    [] { return product_prelude() + "#line 1 \"defg/blas_gpu.cl\"\n" + blas_gpu_kernels; }};

// These follow the kernels.
constexpr std::size_t vector_bytes = 32;
constexpr std::size_t cpu_vector_tile = 1024;
constexpr std::size_t cpu_strip = 6;
constexpr std::size_t cpu_tile_rows = 96;
constexpr std::size_t gpu_share = 4;

/// About as many elements as a core reads in the time that a launch takes.
constexpr std::size_t cpu_grain = std::size_t{1} << 16;
/// A GPU's work-item adds no more terms one by one, since a long sum of floats would stop growing.
/// Mesa's CPU device would also end the loop after 65,535 passes.
constexpr std::size_t longest_gpu_sum = std::size_t{1} << 14;

std::size_t power_of_two_within(std::size_t wanted, std::size_t most) {
  return std::clamp<std::size_t>(std::bit_floor(wanted), 1, most);
}

std::size_t tiles_in(const Product& product, const Tiling& tiling) {
  return divide_up(product.result.rows, tiling.rows) *
         divide_up(product.result.columns, tiling.columns) * product.layers;
}

/// Makes a scaling a sum, and one long row of what has no gaps.
void simplify_sum(Product& product, ProductMemory& memory) {
  if (product.kind == Product::Kind::Scaling && product.kept != 0) {
    product.left = product.result;
    memory.left = memory.result;
    product.factor = std::exchange(product.kept, 0);
  }
  if (!product.result.is_row_major()) transpose(product, memory);
  if (!product.result.is_packed() || (product.left.storage != nullptr && !product.left.is_packed()))
    return;
  for (StridedMatrix* matrix : {&product.result, &product.left}) {
    matrix->columns *= std::exchange(matrix->rows, 1);
    matrix->column_step = 1;
  }
}

}  // namespace

std::string product_prelude() {
  return std::string(
             "#define T DEFG_VALUE_OF_T\n#define SIDE DEFG_VALUE_OF_SIDE\n"
             "#define LANES DEFG_VALUE_OF_LANES\n#line 1 \"defg/blas.cl\"\n") +
         blas_kernels;
}

cl::Program build_product_kernels(Device& device, const KernelSource& source,
                                  std::size_t element_size, std::size_t side,
                                  SourceVariant::Macros macros) {
  macros.insert(macros.end(), {{"T", element_size == sizeof(float) ? "float" : "double"},
                               {"SIDE", std::to_string(side)},
                               {"LANES", std::to_string(vector_bytes / element_size)}});
  const SourceVariant variant{&source, std::move(macros)};
  if (device.settings().is_timed) {
    device.while_building([&] {
      device.builds().get(variant);
      return 0.0;
    });
  }
  return device.builds().get(variant);
}

bool ProductKernel::try_to_make(Device& device, const cl::Program& program, std::size_t items) {
  const cl::Kernel made(program, name);
  entry = EntryPoint(made);
  group = items;
  return made.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle()) >= items &&
         (items == 1 || made.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device.handle()) <=
                            device.info().local_memory);
}

ProductKernels::ProductKernels(Session& session, Device& device, std::size_t element_size)
    : session_(session),
      device_(device),
      element_size_(element_size),
      // Mesa's CPU device works as a GPU does.
      is_for_cpu_(device.is_cpu() && !device.info().is_rusticl()),
      one_(session, "a constant", element_size, element_size) {
  const auto fill = [&](auto one) { one_.fill(Pattern(std::as_bytes(std::span(&one, 1)))); };
  element_size == sizeof(float) ? fill(1.0F) : fill(1.0);
}

bool ProductKernels::try_to_build(std::size_t side) {
  const DeviceInfo& info = device_.info();
  const std::size_t items = side * side;
  const std::size_t panels = is_for_cpu_ ? 0 : 2 * side * (gpu_share * side + 1) * element_size_;
  if (items > std::min(info.most_group_items, info.largest_group[0]) || panels > info.local_memory)
    return false;
  const cl::Program program =
      build_product_kernels(device_, is_for_cpu_ ? cpu_source : gpu_source, element_size_, side);
  return std::ranges::all_of(
      std::array{&add_, &multiply_sparse_, &multiply_vector_, &multiply_},
      [&](ProductKernel* kernel) { return kernel->try_to_make(device_, program, items); });
}

void ProductKernels::build() {
  for (std::size_t side = is_for_cpu_ ? 1 : 16; group_ == 0; side /= 2) {
    if (side == 0)
      fail(fmt::format("{} allows no work-group that 'blas' can use", device_.info().name));
    if (try_to_build(side)) group_ = side * side;
  }
}

Tiling ProductKernels::sum_tiling(const Product& product) {
  const std::size_t elements = is_for_cpu_ ? cpu_grain / 4 : 4 * group_;
  // A square tile reads a transposed matrix in whole cache lines.
  const bool is_transposing =
      product.left.storage != nullptr && !product.left.is_row_major() && product.result.rows > 1;
  const std::size_t widest = is_transposing ? std::min<std::size_t>(elements, 32) : elements;
  const std::size_t columns = std::min(std::bit_ceil(product.result.columns), widest);
  return {&add_, elements / columns, columns};
}

Tiling ProductKernels::sparse_tiling(const Product& product) {
  const std::size_t columns = product.result.columns;
  const std::size_t row_length =
      product.sparse.entries(product.result.rows).size() / product.result.rows + 1;
  if (is_for_cpu_) {
    const std::size_t width = std::min<std::size_t>(columns, 256);
    return {&multiply_sparse_, divide_up(cpu_grain / 4, row_length * width), width};
  }
  const std::size_t width = std::min(std::bit_ceil(columns), group_);
  const std::size_t team = width > 1 ? 1 : power_of_two_within(row_length / 4, group_);
  return {&multiply_sparse_, group_ / team / width, width, team};
}

Tiling ProductKernels::vector_tiling(const Product& product) {
  const std::size_t rows = product.result.rows;
  const std::size_t depth = product.left.columns;
  const bool runs_along_sums = product.left.is_row_major();
  if (is_for_cpu_) {
    const std::size_t height =
        std::min({rows, cpu_vector_tile, runs_along_sums ? divide_up(cpu_grain, depth) : SIZE_MAX});
    return {&multiply_vector_, height, 1, 1, 2 * cpu_grain / height};
  }
  const std::size_t most = runs_along_sums ? group_ : power_of_two_within(group_ / rows, group_);
  const std::size_t team = power_of_two_within(depth / 4, most);
  return {&multiply_vector_, group_ / team, 1, team, 32 * team};
}

Tiling ProductKernels::matrix_tiling(const Product& product) {
  constexpr std::size_t least_depth = 512;
  if (!is_for_cpu_) {
    const std::size_t side = gpu_share << std::countr_zero(group_) / 2;
    return {&multiply_, side, side, 1, least_depth};
  }
  const std::size_t rows = product.result.rows;
  const std::size_t height = align_up(divide_up(rows, divide_up(rows, cpu_tile_rows)), cpu_strip);
  Tiling tiling{&multiply_, height, 1024, 1, least_depth};
  // Wide tiles pack the left factor least often, but every core needs several.
  while (tiling.columns > 64 && tiles_in(product, tiling) < 8 * device_.info().compute_units)
    tiling.columns /= 2;
  return tiling;
}

cl::Event ProductKernels::queue(Product product, ProductMemory memory) {
  build();
  if (product.kind == Product::Kind::Sparse)
    return launch(product, memory, sparse_tiling(product), product.left.columns);
  if (product.kind != Product::Kind::Dense) {
    simplify_sum(product, memory);
    return launch(product, memory, sum_tiling(product), product.layers);
  }
  if (product.result.columns > 1 && (product.result.rows == 1 || !product.result.is_row_major()))
    transpose(product, memory);
  return queue_dense(product, memory,
                     product.result.columns == 1 ? vector_tiling(product) : matrix_tiling(product));
}

cl::Event ProductKernels::queue_dense(const Product& product, const ProductMemory& memory,
                                      const Tiling& tiling) {
  build();
  const ProductSize whole = product.size();
  const std::size_t wanted_groups =
      device_.info().compute_units * (is_for_cpu_ ? 1 : tiling.groups_per_unit);
  std::size_t slices =
      std::min(wanted_groups / tiles_in(product, tiling), whole.depth / tiling.least_depth);
  if (slices < 2 || whole.layers > 1 ||
      !try_to_hold_partial_sums(slices * whole.rows * whole.columns))
    slices = 1;
  ProductSize block = whole;
  if (!is_for_cpu_) block.depth = std::min(whole.depth, slices * tiling.team * longest_gpu_sum);
  const Blocks blocks(whole, block);
  cl::Event done;
  for (std::size_t number = 0; number < blocks.count(); ++number) {
    const Product part = product.block(blocks[number]);
    done = slices > 1 ? queue_in_slices(part, memory, tiling, slices)
                      : launch(part, memory, tiling, part.left.columns * part.layers);
  }
  return done;
}

bool ProductKernels::try_to_hold_partial_sums(std::size_t elements) {
  const std::size_t size = elements * element_size_;
  if (!partial_sums_ || partial_sums_->all().size() < size)
    partial_sums_ = std::make_unique<Storage>(session_, "partial sums", size, element_size_);
  if (!partial_sums_->try_to_hold(device_, {0, size}) || !one_.try_to_hold(device_, one_.all()))
    return false;
  one_.upload(device_, one_.all());
  return true;
}

/// Each slice of the sums becomes a layer, and a product with ones then adds the layers up.
cl::Event ProductKernels::queue_in_slices(const Product& product, const ProductMemory& memory,
                                          const Tiling& tiling, std::size_t slices) {
  const auto [rows, columns, depth, layers] = product.size();
  const std::size_t length = align_up(divide_up(depth, slices), 64);
  const OperandMemory sums{partial_sums_->hold(device_, {0, 1}).handle()()};
  Product sliced = product.block({{}, {rows, columns, length, divide_up(depth, length)}});
  sliced.left.layer_step = length * product.left.column_step;
  sliced.right.layer_step = length * product.right.row_step;
  sliced.result = StridedMatrix::packed(*partial_sums_, rows, columns);
  sliced.factor = 1;
  sliced.kept = 0;
  launch(sliced, {sums, memory.left, memory.right, {}, {}}, tiling, depth);

  Product total = product;
  const StridedMatrix& result = product.result;
  total.layers = columns;
  total.result = {result.storage, rows, 1, result.offset, result.row_step, 0, result.column_step};
  total.left = {partial_sums_.get(), rows, sliced.layers, 0, columns, rows * columns, 1};
  total.right = {&one_, sliced.layers, 1};
  if (columns > 1) {  // Each row is a layer instead, so that neighbours read neighbours.
    std::swap(total.layers, total.result.rows);
    total.left.rows = columns;
    for (StridedMatrix* matrix : {&total.result, &total.left})
      std::swap(matrix->row_step, matrix->layer_step);
  }
  const OperandMemory one{one_.hold(device_, one_.all()).handle()()};
  cl::Event done = launch(total, {memory.result, sums, one, {}, {}}, vector_tiling(total),
                          sliced.layers * total.layers);
  for (Storage* used : {partial_sums_.get(), &one_}) used->used_on(device_, done);
  return done;
}

cl::Event ProductKernels::launch(const Product& product, const ProductMemory& memory,
                                 const Tiling& tiling, std::size_t all_terms) {
  ProductKernel& kernel = *tiling.kernel;
  std::size_t next = 0;
  const auto pass = [&](const auto& value) {
    kernel.entry.set_value(next++, sizeof value, &value);
  };
  const auto pass_memory = [&](const OperandMemory& operand) {
    kernel.entry.set_memory(next++, operand.handle, device_.memory().generation());
  };
  // A place before a piece's start wraps around, and comes right when an index is added.
  const auto pass_matrix = [&](const StridedMatrix& matrix, const OperandMemory& operand) {
    pass_memory(operand);
    const std::size_t offset = matrix.storage != nullptr ? matrix.offset : 0;
    pass(cl_ulong4{
        {offset - operand.first, matrix.row_step, matrix.column_step, matrix.layer_step}});
  };
  const ProductSize size = product.size();
  pass_matrix(product.result, memory.result);
  pass_matrix(product.left, memory.left);
  pass_matrix(product.right, memory.right);
  pass(cl_ulong4{{size.rows, size.columns, size.depth, all_terms}});
  pass(cl_uint4{{to<cl_uint>(tiling.rows), to<cl_uint>(tiling.columns),
                 to<cl_uint>(divide_up(size.columns, tiling.columns)),
                 to<cl_uint>(divide_up(size.rows, tiling.rows))}});
  pass(to<cl_uint>(tiling.team));
  for (const double number : {product.factor, product.kept})
    element_size_ == sizeof(float) ? pass(to<float>(number)) : pass(number);
  if (product.kind == Product::Kind::Sparse) {
    pass_memory(memory.offsets);
    pass_memory(memory.columns);
    pass(cl_ulong4{{product.sparse.first_row - memory.offsets.first, 0 - memory.columns.first,
                    product.sparse.first_column, 0}});
  }

  const std::size_t groups = to<cl_uint>(tiles_in(product, tiling));
  const bool builds = kernel.entry.is_new_group({kernel.group, 1, 1});
  return device_.launch(kernel.label, builds, {}, [&](bool needs_event) {
    cl::Event event;
    device_.queue().enqueueNDRangeKernel(kernel.entry.kernel(), cl::NullRange,
                                         {groups * kernel.group}, {kernel.group}, nullptr,
                                         needs_event ? &event : nullptr);
    return event;
  });
}

}  // namespace defg::rt
