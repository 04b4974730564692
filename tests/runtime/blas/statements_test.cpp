// Random `blas` statements, against the definition.
#include <deque>

#include "runtime/blas/rig.hpp"
#include "shim/traffic.hpp"

namespace blas_test {

struct Values {
  Values transposed() const {
    Values made{columns, rows};
    for (std::size_t index = 0; index < cells.size(); ++index)
      made.cells[index % columns * rows + index / columns] = cells[index];
    return made;
  }
  Values operator*(const Values& right) const {
    Values made{rows, right.columns};
    for (std::size_t index = 0; index < cells.size(); ++index) {
      const double* from = right.cells.data() + index % columns * right.columns;
      double* const to = made.cells.data() + index / columns * right.columns;
      const double factor = cells[index];
      for (std::size_t column = 0; column < right.columns; ++column)
        to[column] += factor * from[column];
    }
    return made;
  }

  std::size_t rows;
  std::size_t columns;
  std::vector<double> cells = std::vector<double>(rows * columns);
};

struct Factor {
  Matrix written;
  Values values;
};

template <class T>
class RandomSparse {
 public:
  static constexpr std::size_t rows = 131;
  static constexpr std::size_t columns = 97;

  explicit RandomSparse(Rig& rig) : rig_(rig) { draw(); }

  /// It has empty rows, long ones, and entries that share a place.
  void draw() {
    SparseArray array{{columns, rows}};
    std::vector<T> numbers;
    std::vector<std::int32_t> places;
    values_ = {rows, columns};
    array.offsets.resize(rows + 1);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t count = rig_.dice.one_of({0, 1, 5, 90}); count > 0; --count) {
        const std::size_t column = rig_.dice.between(0, columns - 1);
        places.push_back(to<std::int32_t>(column));
        numbers.push_back(static_cast<T>(rig_.number()));
        values_.cells[row * columns + column] += numbers.back();
      }
      array.offsets[row + 1] = to<std::int32_t>(numbers.size());
    }
    array.scalars.count = to<std::int32_t>(numbers.size());
    array.values = HostMemory(numbers.size() * sizeof(T));
    std::ranges::copy(numbers, reinterpret_cast<T*>(array.values.data()));
    array.columns.resize(places.size());
    std::ranges::copy(places, array.columns.begin());
    array.ids.resize(rows);
    buffer_.load(std::move(array));
    for (UntypedBuffer* part :
         std::initializer_list<UntypedBuffer*>{&offsets_, &columns_, &entries_})
      part->upload_in_slices();
  }

  Factor factor(bool is_transposed) {
    return is_transposed ? Factor{Matrix(buffer_).transposed(), values_.transposed()}
                         : Factor{Matrix(buffer_), values_};
  }

 private:
  Rig& rig_;
  Values values_{rows, columns};
  std::int32_t count_ = 0;
  Buffer<std::int32_t> offsets_{rig_.run, "offsets",
                                [](Shape& shape) { shape.set({rows + 1}, {}); }};
  Buffer<std::int32_t> columns_{rig_.run, "columns",
                                [this](Shape& shape) { shape.set({count_}, {}); }};
  Buffer<T> entries_{rig_.run, "values", [this](Shape& shape) { shape.set({count_}, {}); }};
  Buffer<std::uint64_t> ids_{rig_.run, "ids", [](Shape& shape) { shape.set({rows}, {}); }};
  SparseBuffer buffer_{"sparse",
                       [](Shape& shape) {
                         shape.set({columns, rows}, {});
                       },
                       {offsets_, columns_, entries_, ids_,
                        [this](const SparseScalars& scalars) { count_ = scalars.count; }}};
};

template <class T>
class RandomStatements {
 public:
  explicit RandomStatements(const test::Way& way) : rig_(way) {
    for (const std::size_t extra : {0U, 3U, 10U})
      buffers_.emplace_back(rig_, side + extra, side + extra / 2);
  }

  void run(std::size_t count) {
    for (std::size_t number = 0; number < count; ++number) {
      CAPTURE(number);
      Modelled<T>& target = any_buffer();
      run_one(target);
      // Otherwise the next statement finds it where this one left it.
      if (chance(2)) target.check(slack);
      if (chance(3)) any_buffer().draw();
      if (chance(8)) sparse_.draw();
    }
    for (Modelled<T>& buffer : buffers_) buffer.check(slack);
  }

 private:
  static constexpr std::size_t side = 140;
  static constexpr double slack = 500;

  struct Block {
    std::size_t row;
    std::size_t column;
    Factor factor;
  };

  bool chance(std::size_t one_in) { return rig_.dice.between(1, one_in) == 1; }
  Modelled<T>& any_buffer() { return buffers_[rig_.dice.between(0, 2)]; }
  std::size_t any_size() {
    return chance(40) ? 0
                      : rig_.dice.one_of({1, 1, rig_.dice.between(2, 9), rig_.dice.between(2, side),
                                          side, 97, 131});
  }

  Block block_of(Modelled<T>& buffer, std::size_t rows, std::size_t columns) {
    const std::size_t row = rig_.dice.between(0, buffer.height - rows);
    const std::size_t column = rig_.dice.between(0, buffer.width - columns);
    Values values{rows, columns};
    for (std::size_t index = 0; index < values.cells.size(); ++index)
      values.cells[index] =
          buffer.expected[(row + index / columns) * buffer.width + column + index % columns];
    return {row,
            column,
            {Matrix(buffer.buffer).block({column, column + columns, row, row + rows}), values}};
  }

  Factor any_factor(std::size_t height, std::size_t width) {
    const auto fits_sparse = [](std::size_t a, std::size_t b) {
      return a == RandomSparse<T>::rows && b == RandomSparse<T>::columns;
    };
    if (fits_sparse(height, width) || fits_sparse(width, height))
      return sparse_.factor(height < width);
    if (chance(2)) return block_of(any_buffer(), height, width).factor;
    const Factor stored = block_of(any_buffer(), width, height).factor;
    return {stored.written.transposed(), stored.values.transposed()};
  }

  void run_one(Modelled<T>& target) {
    const std::size_t rows = any_size();
    const std::size_t columns = any_size();
    const Block result = block_of(target, rows, columns);
    const std::size_t length = rig_.dice.one_of({1, 2, 2, 2, 3});
    std::vector<Factor> chain;
    for (std::size_t height = rows; chain.size() < length; height = chain.back().values.columns) {
      const std::size_t partner = height == 97 ? 131 : height == 131 ? 97 : any_size();
      chain.push_back(any_factor(height, chain.size() + 1 == length ? columns : partner));
    }
    Values product = chain[0].values;
    double factor = 0.75;
    for (std::size_t index = 1; index < length; ++index) {
      factor /= std::sqrt(real(product.columns + 1));
      product = product * chain[index].values;
    }
    const Factor addend = chance(2) ? result.factor : any_factor(rows, columns);
    const double share = chance(4) ? 0 : -0.5;

    const auto assign = [&](std::initializer_list<Matrix> factors) {
      rig_.blas.assign(result.factor.written, {{factor, factors}, {share, {addend.written}}});
    };
    if (length == 1) assign({chain[0].written});
    if (length == 2) assign({chain[0].written, chain[1].written});
    if (length == 3) assign({chain[0].written, chain[1].written, chain[2].written});
    for (std::size_t index = 0; index < product.cells.size(); ++index) {
      target.expected[(result.row + index / columns) * target.width + result.column +
                      index % columns] =
          factor * product.cells[index] + share * addend.values.cells[index];
    }
  }

  Rig rig_;
  std::deque<Modelled<T>> buffers_;
  RandomSparse<T> sparse_{rig_};
};

TEST_CASE("sums of products are right, however the devices have their data") {
  for (const test::Way& way : {test::sharing, test::copying, test::shadowed, cramped,
                               test::two_sharing, test::traced, two_cramped}) {
    CAPTURE(way.name);
    RandomStatements<float>(way).run(cases(60));
  }
}

TEST_CASE("sums of products are right on GPUs, and beside a slower device") {
  const test::Way unlike{"unlike", {"0,1"}, {{"SHIM_GPU", "1"}, {"DEFG_WAIT_FOR_DEVICES", "1"}}};
  for (const test::Way& way : {gpu, weak_gpu, unlike}) {
    CAPTURE(way.name);
    RandomStatements<float>(way).run(cases(60));
  }
}

/// Makes `A' * B`, and returns how far a count of the shim's has risen.
std::size_t count_during_product(Rig& rig, std::size_t rows, std::size_t columns, std::size_t depth,
                                 const char* count) {
  Modelled<float> left(rig, rows, depth);
  Modelled<float> right(rig, columns, depth);
  Modelled<float> result(rig, columns, rows);
  const std::size_t before = shim::counted(count);
  const double factor = 1 / std::sqrt(real(depth));
  rig.blas.assign(Matrix(result.buffer),
                  {{factor, {Matrix(left.buffer).transposed(), Matrix(right.buffer)}}});
  result.expected =
      (Values{depth, rows, left.expected}.transposed() * Values{depth, columns, right.expected})
          .cells;
  for (double& value : result.expected) value *= factor;
  result.check(100);
  return shim::counted(count) - before;
}

TEST_CASE("work-groups share the long sums of a small result") {
  for (const test::Way& way : {test::copying, gpu}) {
    Rig rig(way);
    CAPTURE(way.name);
    const std::size_t launches = rig.run.compute_units() > 1 ? 2 : 1;
    CHECK(count_during_product(rig, 1, 1, 300001, "launches") >= launches);
    CHECK(count_during_product(rig, 19, 1, 20001, "launches") >= launches);
    CHECK(count_during_product(rig, 5, 7, 20001, "launches") >= launches);
  }
}

TEST_CASE("devices share a large product, and leave a small one to the first") {
  Rig rig(test::two_discrete);
  CHECK(count_during_product(rig, 40, 40, 40, "launches") == 1);
  CHECK(count_during_product(rig, 200, 200, 200, "launches") == 2);
  // Of a long sum, each gets only its own terms.
  constexpr std::size_t depth = 30000;
  CHECK(count_during_product(rig, 5, 7, depth, "upload_bytes") ==
        (12 * depth + 35) * sizeof(float));
}

TEST_CASE("with room for a quarter of a product, its factors cross the bus a few times") {
  constexpr std::size_t side = 256;
  constexpr std::size_t bytes = side * side * sizeof(float);
  Rig rig({"a quarter", {"0", 3 * bytes / 4}, test::discrete.variables});
  CHECK(count_during_product(rig, side, side, side, "upload_bytes") <= 4 * bytes);
}

TEST_CASE("once its operands are pinned, the bus packs the blocks of a product that does not fit") {
  constexpr std::size_t side = 520;
  test::Way way{"slow", {"0", side * side * sizeof(float)}, test::discrete.variables};
  way.variables.emplace("SHIM_SLOW", "1");
  Rig rig(way);
  Modelled<float> left(rig, side, side);
  Modelled<float> right(rig, side, side);
  Modelled<float> result(rig, side, side);
  const Values step =
      Values{side, side, left.expected}.transposed() * Values{side, side, right.expected};
  // With A transposed, the rows of both factors' blocks are wide enough for the bus. The first
  // product replaces the result, and the rest add to it.
  for (int round = 1; round <= 5; ++round) {
    const Matrix sum(result.buffer);
    const double kept = round == 1 ? 0 : 1;
    rig.blas.assign(sum,
                    {{kept, {sum}}, {1, {Matrix(left.buffer).transposed(), Matrix(right.buffer)}}});
    for (std::size_t cell = 0; cell < step.cells.size(); ++cell)
      result.expected[cell] = kept * result.expected[cell] + step.cells[cell];
    result.check(100);
  }
  for (Modelled<float>* matrix : {&left, &right, &result})
    CHECK(rig.run.session().device().pinned().contains(matrix->buffer.storage().host_data()));
}

}  // namespace blas_test
