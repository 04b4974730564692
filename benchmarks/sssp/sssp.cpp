// The sssp example on a grid of streets with random lengths, host to host, beside a plain host and
// Dijkstra's algorithm on one core.
#include <queue>

#include "harness/flags.hpp"
#include "harness/graphs.hpp"
#include "harness/problems.hpp"
#include "harness/timings.hpp"
#include "plain_host.hpp"
#include "sssp.defg.hpp"

namespace {

using Graph = defg::io::WeightedGraph<std::uint32_t>;

std::vector<std::uint32_t> dijkstra(const Graph& graph, std::size_t source) {
  using Offer = std::pair<std::uint32_t, std::size_t>;
  std::vector<std::uint32_t> distance(graph.ids.size(), UINT32_MAX);
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  offers.emplace(distance[source] = 0, source);
  while (!offers.empty()) {
    const auto [own, vertex] = offers.top();
    offers.pop();
    if (own > distance[vertex]) continue;
    for (auto [arc, end] = bench::arcs_of(graph, vertex); arc < end; ++arc) {
      const auto target = static_cast<std::size_t>(graph.targets[arc]);
      const std::uint32_t through = own + graph.weights[arc];
      if (through < distance[target]) offers.emplace(distance[target] = through, target);
    }
  }
  return distance;
}

void run(const bench::Flags& flags) {
  bench::Random random;
  Graph graph{bench::grid_graph(static_cast<std::uint32_t>(flags.size("--size"))), {}};
  graph.weights.resize(graph.targets.size());
  for (std::uint32_t& weight : graph.weights) weight = 1 + random.below<std::uint32_t>(1000);

  sssp_app::Program program;
  PlainShortestPaths plain(graph);
  bench::Timings timings;
  std::vector<std::uint32_t> distances;
  for (int round = 0; round < flags.all_rounds(); ++round) {
    const auto source = random.below<std::size_t>(graph.ids.size());
    // Each follows a run of Dijkstra's, so that both find the device and the caches as cold.
    const auto take_turn = [&](const char* who, const auto& find_distances) {
      timings.start();
      const std::vector<std::uint32_t> answer = dijkstra(graph, source);
      timings.stop("dijkstra");
      timings.start();
      const std::span<const std::uint32_t> result = find_distances();
      timings.stop(who);
      bench::verify(who, result, answer);
    };
    take_turn("defg", [&] {
      program.run({.source = source,
                   .N = graph.vertex_count(),
                   .graph = {graph.offsets, graph.targets, graph.weights, graph.ids},
                   .distances = distances});
      return std::span(distances);
    });
    take_turn("plain", [&] { return std::span(plain.run(source)); });
  }
  bench::print_devices();
  timings.print_medians(flags.warmups());
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, {{"--size", "1024"}}, run);
}
