#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "check/kernel/directives.hpp"

namespace defg::check {

/// The code under `#if`s that test a device's own macros. The compiler sees one branch of it, and
/// a real device may take another.
class DeviceConditionals {
 public:
  explicit DeviceConditionals(std::string_view source);

  using Words = std::set<std::string>;

  /// If a device may read the text from `begin` to `end` differently: the words it might find.
  std::optional<Words> alternatives(std::size_t begin, std::size_t end) const;

 private:
  struct Region {
    std::size_t begin;
    std::size_t end;
  };

  bool tests_device(const Directive& condition) const;
  /// Adds `word`, and all that it may stand for as a macro.
  void expand(const std::string& word, Words& words) const;
  void add_words(Region region, Words& words) const;

  std::string code_;
  std::vector<Region> regions_;
  /// Each macro, with the words of all its definitions.
  std::map<std::string, Words> macros_;
  Words varying_macros_;
};

}  // namespace defg::check
