// The floyd_warshall example beside a plain host. Each is given a complete graph, as sparse rows.
#include "floyd_warshall.defg.hpp"
#include "harness/contest.hpp"
#include "harness/problems.hpp"
#include "harness/threads.hpp"
#include "plain_host.hpp"

namespace {

using Matrix = std::vector<double>;

/// A complete graph. Its weights are whole numbers, so that every sum is exact.
Matrix random_weights(std::size_t n) {
  Matrix weights = bench::Random().many_below<double>(1'000'000, n * n);
  for (std::size_t vertex = 0; vertex < n; ++vertex) weights[vertex * n + vertex] = 0;
  return weights;
}

/// The other rows share a block of pivots, which then stays in the cores' caches.
Matrix reference_distances(Matrix distances, std::size_t n) {
  const auto relax = [&](std::size_t from, std::size_t pivot) {
    const double to_pivot = distances[from * n + pivot];
    for (std::size_t to = 0; to < n; ++to) {
      double& distance = distances[from * n + to];
      distance = std::min(distance, to_pivot + distances[pivot * n + to]);
    }
  };
  constexpr std::size_t block = 16;
  for (std::size_t first = 0; first < n; first += block) {
    const std::size_t last = std::min(first + block, n);
    for (std::size_t pivot = first; pivot < last; ++pivot) {
      for (std::size_t from = first; from < last; ++from) relax(from, pivot);
    }
    bench::on_all_cores(n, [&](std::size_t /*core*/, std::size_t begin, std::size_t end) {
      for (std::size_t from = begin; from < end; ++from) {
        if (from >= first && from < last) continue;
        for (std::size_t pivot = first; pivot < last; ++pivot) relax(from, pivot);
      }
    });
  }
  return distances;
}

void measure(const bench::Flags& flags) {
  const std::size_t n = flags.size("--size");
  std::vector<std::int32_t> offsets(n + 1);
  std::vector<std::int32_t> targets(n * n);
  for (std::size_t row = 0; row <= n; ++row) offsets[row] = static_cast<std::int32_t>(row * n);
  for (std::size_t arc = 0; arc < n * n; ++arc) targets[arc] = static_cast<std::int32_t>(arc % n);

  floyd_warshall_app::Program program;
  PlainFloydWarshall plain(offsets, targets);
  const bench::AlternatingProblems problems(
      random_weights(n), [n](const Matrix& weights) { return reference_distances(weights, n); });
  const Matrix* weights = nullptr;
  Matrix distances;
  const auto load = [&](int round) {
    weights = &problems.for_round(round).input;
    distances.assign(n * n, -1);
  };
  const auto run_program = [&] {
    program.run({.N = n, .graph = {offsets, targets, *weights}, .distances = distances});
  };
  const auto check = [&](const char* who, int round) {
    bench::verify(who, distances, problems.for_round(round).answer);
  };
  bench::hold_contest(flags, {{"plain", load, [&] { plain.run(*weights, distances); }, check},
                              {"defg", load, run_program, check}});
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, {{"--size", "1024"}}, measure);
}
