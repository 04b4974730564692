#include <algorithm>

#include "bfs.defg.hpp"
#include "numbers.hpp"

void bfs_app::init_input(defg::Array<Node>& graph_nodes, defg::Array<std::int32_t>& graph_edges,
                         defg::Array<std::int32_t>& graph_mask,
                         defg::Array<std::int32_t>& updating_graph_mask,
                         defg::Array<std::int32_t>& graph_visited, defg::Array<std::int32_t>& cost,
                         std::int32_t& NODE_CNT, std::int32_t& EDGE_CNT) {
  NODE_CNT = read_number();
  resize(graph_nodes, NODE_CNT);
  EDGE_CNT = 0;
  for (Node& node : graph_nodes) {
    node = {.first_edge = EDGE_CNT, .edge_count = read_number()};
    EDGE_CNT += node.edge_count;
  }
  read_numbers(graph_edges, EDGE_CNT);

  for (auto* const array : {&graph_mask, &updating_graph_mask, &graph_visited, &cost}) {
    resize(*array, NODE_CNT);
  }
  std::ranges::fill(cost, -1);
  const auto source = static_cast<std::size_t>(read_number());
  graph_mask[source] = 1;
  graph_visited[source] = 1;
  cost[source] = 0;
}

void bfs_app::disp_output(std::span<const std::int32_t> cost, std::int32_t NODE_CNT) {
  print_numbers(cost, NODE_CNT);
}
