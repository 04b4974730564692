// `Storage` on real devices, against an array on the host.
#include "storage/storage.hpp"

#include <cstdint>
#include <cstring>
#include <deque>
#include <numeric>

#include "device/box_commands.hpp"
#include "faults/ways.hpp"
#include "shim/faults.hpp"
#include "shim/traffic.hpp"
#include "support/catch.hpp"
#include "support/dice.hpp"

namespace defg::rt {
namespace {

using Word = std::uint32_t;
constexpr std::size_t word = sizeof(Word);

/// Rusticl ends a kernel's loop after 65,535 passes, so a long row has several work-items.
constexpr std::size_t words_per_item = 4096;

std::string mix_text() {
  return R"(
    kernel void mix_in(global uint* words, ulong first, ulong width, ulong row_pitch,
                       ulong plane_pitch, uint factor, uint salt) {
      words += first + get_global_id(0) * row_pitch + get_global_id(1) * plane_pitch;
      for (ulong x = get_global_id(2); x < width; x += get_global_size(2))
        words[x] = (factor != 0 ? words[x] * factor : 0) + salt + x;
    })";
}

const KernelSource mix_source{KernelSource::Kind::Sliced, "mix.cl", "", mix_text};

class Rig {
 public:
  explicit Rig(const test::Way& way)
      : variables_(way.variables),
        session_(program_, Settings::from_environment().with(way.options)) {
    for (std::size_t index = 0; index < session_.device_count(); ++index)
      kernels_.emplace_back(session_.device(index).builds().get({&mix_source}), "mix_in");
  }

  Session& session() { return session_; }
  cl::Kernel& kernel_on(const Device& device) { return kernels_.at(device.index()); }

 private:
  test::Variables variables_;
  ProgramInfo program_{.name = "storage", .file = "storage.defg", .sources = {&mix_source}};
  Session session_;
  std::vector<cl::Kernel> kernels_;
};

/// A storage, and what it should hold. An element is one or more words.
class Modelled {
 public:
  Modelled(Rig& rig, std::size_t words, std::size_t element_words = 1)
      : rig_(rig),
        model_(words),
        storage_(rig.session(), "B", words * word, element_words * word) {}

  Storage& storage() { return storage_; }

  void fill(const std::vector<Word>& element) {
    storage_.fill(Pattern(std::as_bytes(std::span(element))));
    for (std::size_t at = 0; at < model_.size(); ++at) model_[at] = element[at % element.size()];
  }

  void write_on_host(const Region& region, Word salt) {
    auto* const words = reinterpret_cast<Word*>(storage_.write_on_host(region));
    region.for_each_row([&](Span row) {
      for (std::size_t at = row.begin / word; at < row.end / word; ++at)
        words[at] = model_[at] = salt + static_cast<Word>(at);
    });
  }

  bool is_right_on_host(const Region& region) {
    const std::byte* const bytes = storage_.read_on_host(region);
    bool is_right = true;
    region.for_each_row([&](Span row) {
      is_right &= std::memcmp(bytes + row.begin, &model_[row.begin / word], row.size()) == 0;
    });
    return is_right;
  }

  /// Places the buffer as a launch does. With a `factor` of 0 the kernel does not read `written`.
  void launch(std::size_t device_index, const Region& read, const Region& written = {},
              Word factor = 3, Word salt = 1) {
    Device& device = rig_.session().device(device_index);
    const Region touched = read | written;
    if (touched.empty()) return;
    device.memory().begin_statement();
    const Piece& piece = storage_.hold(device, touched);
    storage_.upload(device, factor != 0 ? touched : read);
    storage_.prepare_to_write(device);
    written.for_each_box([&](const Box& box) {
      cl::KernelFunctor<cl::Buffer, cl_ulong, cl_ulong, cl_ulong, cl_ulong, Word, Word> kernel(
          rig_.kernel_on(device));
      const cl::NDRange range(box.rows, box.planes, divide_up(box.width / word, words_per_item));
      storage_.used_on(device, kernel({device.queue(), range, {1, 1, 1}}, piece.handle(),
                                      (box.offset - piece.window().begin) / word, box.width / word,
                                      box.row_pitch / word, box.plane_pitch / word, factor, salt));
      box.for_each_row([&](Span row) {
        Word next = salt;
        for (Word& value : std::span(model_).subspan(row.begin / word, row.size() / word))
          value = value * factor + next++;
      });
    });
    storage_.written_on(device, written);
    device.count_command();
  }

  void copy_from(Modelled& source, const Region& from, std::size_t to, Place preferred) {
    storage_.copy_from(source.storage_, from, to, preferred);
    const std::vector<Word> before = source.model_;
    from.for_each_row([&](Span row) {
      std::memcpy(&model_[(row.begin - from.hull().begin + to) / word], &before[row.begin / word],
                  row.size());
    });
  }

 private:
  Rig& rig_;
  std::vector<Word> model_;
  Storage storage_;
};

/// Boxes of an array of 12 x 10 x 8 elements, and some that ignore its shape.
constexpr std::size_t array_length = 12 * 10 * 8;

Region any_region(test::Dice& dice, std::size_t element) {
  Region region;
  for (std::size_t boxes = dice.one_of({1, 1, 1, 2, 3}); boxes > 0; --boxes) {
    region |= Region(Box{element * dice.between(0, dice.one_of({0, 130, array_length})),
                         element * dice.one_of({1, 1, 2, 5, 12, 300, array_length}),
                         dice.one_of({1, 2, 3, 7, 80}), element * dice.one_of({2, 12, 12, 12, 13}),
                         dice.one_of({1, 1, 2, 5}), element * dice.one_of({120, 120, 97})});
  }
  return region & Span{0, array_length * element};
}

void take_random_steps(Rig& rig, std::size_t element_words, test::Dice& dice) {
  const std::size_t element = element_words * word;
  std::deque<Modelled> buffers;
  for (int count = 0; count < 3; ++count)
    buffers.emplace_back(rig, array_length * element_words, element_words);
  for (Word step = 0; step < 60; ++step) {
    CAPTURE(step);
    Modelled& buffer = buffers[dice.between(0, buffers.size() - 1)];
    const std::size_t device = dice.between(0, rig.session().device_count() - 1);
    const Region region = any_region(dice, element);
    switch (dice.between(0, 11)) {
      case 0: {
        std::vector<Word> value(element_words);
        if (dice.between(0, 1) == 0) std::iota(value.begin(), value.end(), step);
        buffer.fill(value);
        break;
      }
      case 1:
      case 2: buffer.write_on_host(region, step << 16); break;
      case 3: REQUIRE(buffer.is_right_on_host(region)); break;
      case 4: buffer.storage().start_download(region); break;
      case 5: buffer.storage().evict(device); break;
      case 6: buffer.storage().pin_if_worthwhile(); break;
      case 7: {
        const std::size_t room = array_length - region.hull().size() / element;
        buffer.copy_from(buffers[dice.between(0, buffers.size() - 1)], region,
                         element * dice.between(0, room),
                         dice.between(0, 3) == 0 ? Place::host() : Place::device(device));
        break;
      }
      case 8: buffer.launch(device, {}, region, 0, step); break;
      default: buffer.launch(device, any_region(dice, element), region, 3, step);
    }
  }
  for (Modelled& buffer : buffers) REQUIRE(buffer.is_right_on_host(buffer.storage().all()));
}

/// The commands and bytes that have reached the driver since it was made or last asked.
class Traffic {
 public:
  using Counts = std::map<std::string, std::size_t>;

  Traffic() { take(); }

  /// Leaves out those that are 0.
  Counts take() {
    Counts added;
    for (const char* name :
         {"uploads", "upload_bytes", "downloads", "download_bytes", "fills", "copies"}) {
      const std::size_t now = shim::counted(name);
      if (const std::size_t before = std::exchange(totals_[name], now); now > before)
        added[name] = now - before;
    }
    return added;
  }

 private:
  Counts totals_;
};

Traffic::Counts one_upload(const Region& region) {
  return {{"uploads", 1}, {"upload_bytes", region.size()}};
}

Traffic::Counts one_download(const Region& region) {
  return {{"downloads", 1}, {"download_bytes", region.size()}};
}

constexpr std::size_t matrix_rows = 7000;
constexpr std::size_t matrix_columns = 100;

Region column_of_matrix(std::size_t index) {
  return Region(index * word, (index + 1) * word).repeated(matrix_rows, matrix_columns * word);
}

}  // namespace

TEST_CASE("strided regions hold what an array on the host holds") {
  const test::Way two_copying{"two devices, copying", {"0,1"}, test::copying.variables};
  // The limit is room for one of the largest buffers, or all three of the smallest.
  const test::Way two_evicting{
      "two devices, evicting", {"0,1", 3 * array_length * word}, test::copying.variables};
  const test::Way two_sharing_evicting{"two devices, sharing and evicting", two_evicting.options};
  test::Dice dice;
  for (const test::Way& way : {test::two_sharing, two_copying, test::two_discrete, two_evicting,
                               two_sharing_evicting, test::shadowed}) {
    Rig rig(way);
    for (std::size_t trial = 0; trial < 45; ++trial) {
      CAPTURE(way.name, trial);
      // No device can fill with an element of three words.
      take_random_steps(rig, 1 + trial % 3, dice);
    }
  }
}

TEST_CASE("a box moves in one command, with only its bytes") {
  test::Way lenient = test::two_discrete;
  lenient.variables.emplace("SHIM_ANY_RECTANGLE", "1");
  Rig rig(lenient);
  const Region block(Box{12'340 * word, 30 * word, 20, 100 * word, 50, 7000 * word});
  const Region box = GENERATE_COPY(column_of_matrix(17), block);
  Modelled matrix(rig, matrix_rows * matrix_columns);
  const Span all = matrix.storage().all();
  matrix.write_on_host(all, 5);
  Traffic traffic;

  matrix.launch(0, {}, box);
  CHECK(traffic.take() == one_upload(box));
  CHECK(rig.session().device(0).memory().used() < box.hull().size() + Piece::alignment);
  matrix.launch(0, {}, box);
  CHECK(traffic.take().empty());

  SECTION("to the host") {
    CHECK(matrix.is_right_on_host(all));
    CHECK(traffic.take() == one_download(box));
  }
  SECTION("to another device") {
    matrix.launch(1, {}, box);
    Traffic::Counts expected = one_upload(box);
    expected.merge(one_download(box));
    CHECK(traffic.take() == expected);
  }
  SECTION("when it is evicted") {
    matrix.storage().evict(0);
    CHECK(traffic.take() == one_download(box));
  }
  SECTION("to a larger piece") {
    matrix.storage().hold(rig.session().device(0), all);
    CHECK(traffic.take() == Traffic::Counts{{"copies", 1}});
  }
  SECTION("to another buffer") {
    Modelled other(rig, matrix_rows * matrix_columns);
    other.copy_from(matrix, box, 2 * word, Place::device(0));
    CHECK(traffic.take() == Traffic::Counts{{"copies", 1}});
    CHECK(other.is_right_on_host(all));
  }
  CHECK(matrix.is_right_on_host(all));
}

TEST_CASE("a box's last row moves apart, if the driver wants room for a whole pitch after it") {
  Rig rig(test::discrete);
  const Region box = column_of_matrix(17);
  Modelled matrix(rig, matrix_rows * matrix_columns);
  const Span all = matrix.storage().all();
  matrix.write_on_host(all, 5);
  Traffic traffic;
  matrix.launch(0, {}, box);
  CHECK(traffic.take() == Traffic::Counts{{"uploads", 2}, {"upload_bytes", box.size()}});
  CHECK(matrix.is_right_on_host(all));
  CHECK(traffic.take() == Traffic::Counts{{"downloads", 2}, {"download_bytes", box.size()}});
}

TEST_CASE("a device fills around a column that it has written, with no transfer") {
  Rig rig(test::discrete);
  Modelled matrix(rig, matrix_rows * matrix_columns);
  const Span all = matrix.storage().all();
  matrix.fill({7});
  matrix.launch(0, {}, column_of_matrix(17), 0);
  Traffic traffic;
  matrix.launch(0, {}, all);
  Traffic::Counts counts = traffic.take();
  CHECK(counts["uploads"] + counts["downloads"] == 0);
  CHECK(counts["fills"] + counts["copies"] < 32);
  CHECK(matrix.is_right_on_host(all));
}

TEST_CASE("regions of unrelated pitches move in a few commands") {
  Rig rig(test::discrete);
  constexpr std::size_t side = 500;
  Modelled matrix(rig, side * side);
  const Span all = matrix.storage().all();
  const Region lines = Region(17 * word, 18 * word).repeated(side, side * word) |
                       Region(0, word).repeated(side, (side + 1) * word);
  matrix.write_on_host(all, 5);
  Traffic traffic;
  matrix.launch(0, lines);
  Traffic::Counts counts = traffic.take();
  CHECK(counts["uploads"] + counts["fills"] <= 8);
  CHECK(counts["upload_bytes"] <= lines.size());
  matrix.launch(0, {}, all);
  CHECK(traffic.take()["uploads"] == 1);
  CHECK(matrix.is_right_on_host(all));
}

TEST_CASE("a column that the host writes by single elements moves in one command") {
  Rig rig(test::discrete);
  Modelled matrix(rig, matrix_rows * matrix_columns);
  const Span all = matrix.storage().all();
  matrix.launch(0, {}, all);
  column_of_matrix(17).for_each_row([&](Span element) { matrix.write_on_host(element, 5); });
  Traffic traffic;
  matrix.launch(0, {}, all);
  CHECK(traffic.take() == one_upload(column_of_matrix(17)));
  CHECK(matrix.is_right_on_host(all));
}

TEST_CASE("a box that OpenCL cannot describe is split along its shorter dimension") {
  constexpr std::size_t huge = std::size_t{1} << 31;
  const auto [box, count] = GENERATE(table<Box, std::size_t>({{{0, 4, 30, 12, 7000, 400}, 30},
                                                              {{0, 4, 30, 12, 5, 400}, 5},
                                                              {{0, 4, 2, 8, 3, huge}, 3},
                                                              {{0, 4, 3, huge}, 3}}));
  Region covered;
  std::size_t parts = 0;
  for_each_rectangle(box, [&](const Box& part) {
    CHECK(is_rectangle(part));
    covered |= Region(part);
    ++parts;
  });
  CHECK(parts == count);
  CHECK(covered == Region(box));
}

TEST_CASE("a large box is staged in chunks") {
  Rig rig(test::discrete);
  // Rows that are longer than a chunk, rows that are shorter, and whole planes in a chunk.
  const std::vector<Box> boxes{{20, 1'200'000, 4, 1'300'000},
                               {20, 4000, 400, 4400, 3, 4400 * 401},
                               {20, 4000, 10, 4400, 120, 4400 * 11}};
  Modelled array(rig, 1'500'000);
  const Span all = array.storage().all();
  Device& device = rig.session().device();
  while (!device.copier().would_stage(array.storage().host_data(), boxes[0].size())) {
    array.storage().write_on_host(all);
    array.launch(0, all);
  }
  for (const Box& box : boxes) {
    array.write_on_host(all, static_cast<Word>(box.rows));
    Traffic traffic;
    array.launch(0, {}, Region(box));
    CHECK(array.is_right_on_host(all));
    Traffic::Counts counts = traffic.take();
    CHECK(counts["upload_bytes"] == box.size());
    CHECK(counts["download_bytes"] == box.size());
    CHECK(counts["uploads"] >= 5);
    CHECK(counts["uploads"] <= 8);
    CHECK(counts["downloads"] == counts["uploads"]);
  }
}

TEST_CASE("memory that is replaced outlasts the uploads from it") {
  const test::Variables slow({{"SHIM_SLOW", std::string("1")}});
  Rig rig(test::copying);
  Device& device = rig.session().device();
  std::vector<Word> words(1000, 7);
  const std::size_t size = words.size() * word;
  Storage source(rig.session(), "source", size, word);
  Storage copy(rig.session(), "copy", size, word);
  source.adopt_host_memory(HostMemory::external(reinterpret_cast<std::byte*>(words.data()), size));
  source.hold(device, source.all());
  source.upload(device, source.all());
  copy.copy_from(source, source.all(), 0, device.place());
  source.adopt_host_memory(HostMemory(size));
  std::ranges::fill(words, 0);
  CHECK(*reinterpret_cast<const Word*>(copy.read_on_host(copy.all())) == 7);
}

TEST_CASE("a rectangular command that fails is an error") {
  const std::string function =
      GENERATE("clEnqueueWriteBufferRect", "clEnqueueCopyBufferRect", "clEnqueueReadBufferRect");
  const auto kind = GENERATE(shim::Fault::refusal, shim::Fault::loss);
  Rig rig(test::discrete);
  Modelled matrix(rig, matrix_rows * matrix_columns);
  matrix.write_on_host(matrix.storage().all(), 5);
  const auto move_a_column = [&] {
    matrix.launch(0, {}, column_of_matrix(17));
    matrix.launch(0, {}, column_of_matrix(17) | column_of_matrix(18));
    matrix.storage().read_on_host(matrix.storage().all());
  };
  shim::arm({.kind = kind, .function = function});
  CHECK_THROWS_AS(move_a_column(), cl::Error);
  CHECK(shim::disarm() == function);
  rig.session().drain();
}

}  // namespace defg::rt
