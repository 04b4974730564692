#include <algorithm>

#include "layers.defg.hpp"
#include "numbers.hpp"

void layers_app::load(std::int32_t& TASKS, std::int32_t& LINKS, defg::Array<Task>& tasks,
                      defg::Array<std::int32_t>& needs, defg::Array<std::int32_t>& waiting,
                      defg::Array<std::int32_t>& layer) {
  TASKS = read_number();
  resize(tasks, TASKS);
  LINKS = 0;
  for (Task& task : tasks) {
    task.begin = LINKS;
    LINKS += read_number();
    task.end = LINKS;
  }
  read_numbers(needs, LINKS);
  resize(waiting, TASKS);
  std::ranges::fill(waiting, 1);
  resize(layer, TASKS);
  std::ranges::fill(layer, -1);
}

void layers_app::show(std::int32_t TASKS, std::span<const std::int32_t> layer) {
  print_numbers(layer, TASKS);
}
