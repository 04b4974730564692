#include "check/kernel/device_conditionals.hpp"

#include <algorithm>
#include <array>

namespace defg::check {
namespace {

constexpr std::array device_prefixes{"_", "cl_", "CL_", "FP_FAST_", "POCL_", "AMD_", "NV_"};

/// Headers that the host shares test these, and every device agrees on whether they are defined.
bool is_defined_alike_everywhere(std::string_view word) {
  return word == "__OPENCL_VERSION__" || word == "__OPENCL_C_VERSION__" || word == "__cplusplus" ||
         word == "__CUDACC__";
}

}  // namespace

DeviceConditionals::DeviceConditionals(std::string_view source) : code_(without_comments(source)) {
  struct OpenConditional {
    std::size_t begin;
    bool varies;
  };
  std::vector<OpenConditional> open;
  const std::vector<Directive> directives = find_directives(code_);
  for (auto directive = directives.begin(); directive != directives.end(); ++directive) {
    const std::vector<std::string> words = words_in(directive->arguments);
    if (directive->name.starts_with("if")) {
      const auto next = directive + 1;
      const bool is_include_guard = directive->name == "ifndef" && next != directives.end() &&
                                    next->name == "define" && words_in(next->arguments) == words;
      open.push_back({directive->begin, !is_include_guard && tests_device(*directive)});
    } else if (directive->name == "elif" && !open.empty()) {
      open.back().varies = open.back().varies || tests_device(*directive);
    } else if (directive->name == "endif" && !open.empty()) {
      if (open.back().varies) regions_.push_back({open.back().begin, directive->end});
      open.pop_back();
    } else if ((directive->name == "define" || directive->name == "undef") && !words.empty()) {
      macros_[words[0]].insert(words.begin() + 1, words.end());
      if (std::ranges::any_of(open, &OpenConditional::varies)) varying_macros_.insert(words[0]);
    }
  }
}

bool DeviceConditionals::tests_device(const Directive& condition) const {
  const std::vector<std::string> words = words_in(condition.arguments);
  Words tested;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const bool asks_if_defined =
        condition.name.ends_with("def") || (index > 0 && words[index - 1] == "defined");
    if (!asks_if_defined || !is_defined_alike_everywhere(words[index]))
      expand(words[index], tested);
  }
  return std::ranges::any_of(tested, [this](const std::string& word) {
    if (macros_.contains(word)) return varying_macros_.contains(word);
    return std::ranges::any_of(device_prefixes,
                               [&](const char* prefix) { return word.starts_with(prefix); });
  });
}

void DeviceConditionals::expand(const std::string& word, Words& words) const {
  const auto macro = macros_.find(word);
  if (!words.insert(word).second || macro == macros_.end()) return;
  for (const std::string& inner : macro->second) expand(inner, words);
}

void DeviceConditionals::add_words(Region region, Words& words) const {
  const std::string_view text =
      std::string_view(code_).substr(region.begin, region.end - region.begin);
  for (const std::string& word : words_in(text)) expand(word, words);
}

std::optional<DeviceConditionals::Words> DeviceConditionals::alternatives(std::size_t begin,
                                                                          std::size_t end) const {
  if (regions_.empty()) return std::nullopt;
  Words words;
  add_words({begin, end}, words);
  bool varies = std::ranges::any_of(
      varying_macros_, [&](const std::string& macro) { return words.contains(macro); });
  for (const Region& region : regions_) {
    if (region.begin >= end || region.end <= begin) continue;
    add_words(region, words);
    varies = true;
  }
  if (!varies) return std::nullopt;
  return words;
}

}  // namespace defg::check
