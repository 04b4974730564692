// The kernel for tensor cores, with NVIDIA's instructions emulated as the PTX manual defines them.
#include "blas/tensor_cores.hpp"

#include "runtime/blas/rig.hpp"
#include "shim/traffic.hpp"

namespace blas_test {

std::string emulated_text() {
  return tensor_core_text(R"(
    #define LANE_TERMS (16 / sizeof(T))
    typedef struct { T a[2][LANE_TERMS]; T b[4][LANE_TERMS]; } Lane;
    #define WARP_MEMORY local Lane lanes[GROUP];
    #define multiply_band(sums, upper, lower, columns) emulate(lanes, sums, upper, lower, columns)
    #define END_BATCH()
    #define FINISH_BATCHES_BUT(few)
    void start_copy(local T* to, global const T* from, uint elements, bool is_wanted) {
      const bool is_aligned = ((size_t)to | (size_t)from) % (elements * sizeof(T)) == 0;
      for (uint i = 0; i < elements; ++i) to[i] = !is_aligned ? NAN : is_wanted ? from[i] : 0;
    }

    void emulate(local Lane* lanes, T sums[4][4], const T* upper, const T* lower,
                 T columns[4][LANE_TERMS]) {
      const uint id = get_local_id(0);
      for (uint term = 0; term < LANE_TERMS; ++term) {
        lanes[id].a[0][term] = upper[term];
        lanes[id].a[1][term] = lower[term];
        for (uint i = 0; i < 4; ++i) lanes[id].b[i][term] = columns[i][term];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      local const Lane* warp = lanes + id / 32 * 32;
      for (uint i = 0; i < 16; ++i) {
        const uint row = id % 32 / 4 + (i % 4 >= 2 ? 8 : 0);
        const uint column = id % 4 * 2 + i % 2;
        for (uint k = 0; k < 4 * LANE_TERMS; ++k) {
          sums[i / 4][i % 4] += warp[row % 8 * 4 + k % 4].a[row / 8][k / 4] *
                                warp[column * 4 + k % 4].b[i / 4][k / 4];
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  )");
}

const KernelSource emulated{KernelSource::Kind::Library, "emulated", "", emulated_text};

TEST_CASE("the kernel for tensor cores passes the runtime's test, and covers every tile") {
  Rig rig(gpu);
  Session& session = rig.run.session();
  Device& device = session.device();
  ProductKernels kernels(session, device, sizeof(float));
  TensorCores cores(session, device, kernels, emulated, sizeof(float));

  // A band and a bit, in two layers; and sums that groups share, in short runs and in long ones.
  for (const auto [rows, columns, depth, layers] :
       {ProductSize{1100, 130, 3, 2}, {5, 9, 1001}, {5, 12, 1004}}) {
    Modelled<float> left(rig, depth, rows * layers);
    Modelled<float> right(rig, columns, depth * layers);
    Modelled<float> result(rig, columns, rows * layers);
    const Product product{Product::Kind::Dense,
                          sizeof(float),
                          StridedMatrix::packed(result.buffer.storage(), rows, columns),
                          1,
                          1,
                          StridedMatrix::packed(left.buffer.storage(), rows, depth),
                          StridedMatrix::packed(right.buffer.storage(), depth, columns),
                          layers};
    REQUIRE(cores.try_to_prepare(product));
    ProductPlacement placement;
    REQUIRE(placement.try_to_hold(device, product, true));
    placement.record(device, cores.queue(product, placement.upload(device, product)));
    result.buffer.note_written_on_device();
    for (std::size_t cell = 0; cell < result.expected.size(); ++cell) {
      const std::size_t row = cell / columns;
      for (std::size_t term = 0; term < depth; ++term) {
        result.expected[cell] +=
            left.expected[row * depth + term] *
            right.expected[(row / rows * depth + term) * columns + cell % columns];
      }
    }
    result.check(100);
  }
}

Product square_product(Storage& storage, std::size_t element_size, bool transposes_left,
                       bool transposes_right) {
  const StridedMatrix square = StridedMatrix::packed(storage, 2, 2);
  const StridedMatrix left = transposes_left ? square.transposed() : square;
  const StridedMatrix right = transposes_right ? square.transposed() : square;
  return {Product::Kind::Dense, element_size, square, 0, 1, left, right};
}

TEST_CASE("the kernel for tensor cores passes the runtime's test however the factors lie") {
  Rig rig(gpu);
  Session& session = rig.run.session();
  Modelled<double> square(rig, 2, 2);
  for (const std::size_t size : {sizeof(float), sizeof(double)}) {
    ProductKernels kernels(session, session.device(), size);
    TensorCores cores(session, session.device(), kernels, emulated, size);
    for (const bool left : {false, true}) {
      for (const bool right : {false, true}) {
        CAPTURE(size, left, right);
        CHECK(cores.try_to_prepare(square_product(square.buffer.storage(), size, left, right)));
      }
    }
  }
}

TEST_CASE("tensor cores that give wrong sums are not used") {
  static constexpr KernelSource wrong{
      KernelSource::Kind::Library, "wrong", "",
      [] { return product_prelude() + "KERNEL multiply_on_tensor_cores(PARAMETERS) {}"; }};
  Rig rig(gpu);
  Session& session = rig.run.session();
  ProductKernels kernels(session, session.device(), sizeof(float));
  Modelled<float> square(rig, 2, 2);
  const std::size_t launches = shim::counted("launches");
  CHECK_FALSE(
      TensorCores(session, session.device(), kernels, wrong, sizeof(float))
          .try_to_prepare(square_product(square.buffer.storage(), sizeof(float), true, true)));
  CHECK(shim::counted("launches") == launches + 1);
}

TEST_CASE("a driver that refuses PTX is asked once, and only for a coarse product") {
  test::Way way = gpu;
  way.variables.emplace("SHIM_NVIDIA", "86");
  Rig rig(way);
  constexpr std::size_t side = 256;
  Modelled<float> factor(rig, side, side);
  Modelled<float> result(rig, side, side);
  factor.buffer.fill(2);
  std::ranges::fill(result.expected, 4 * side);
  const auto builds_for = [&](ProductPrecision precision) {
    result.buffer.fill(0);
    const std::size_t before = shim::counted("builds");
    rig.blas.assign(Matrix(result.buffer), {{1, {Matrix(factor.buffer), Matrix(factor.buffer)}}},
                    precision);
    result.check(0);
    return shim::counted("builds") - before;
  };
  CHECK(builds_for(full_precision) == 1);
  CHECK(builds_for(coarse) == 1);
  CHECK(builds_for(coarse) == 0);
}

}  // namespace blas_test
