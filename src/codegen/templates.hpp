// The Mustache templates in templates/. A line `@@ name` starts each, and tags read `${tag}`.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace defg::codegen {

struct Field;
using Fields = std::map<std::string, Field>;

/// Text, or a list to repeat a section over. A section is skipped for an empty one of either.
struct Field {
  Field() = default;
  Field(std::string value) : text(std::move(value)) {}
  Field(const char* value) : text(value) {}
  Field(bool value) : text(value ? "true" : "") {}
  Field(std::size_t value) : text(std::to_string(value)) {}
  Field(int value) : text(std::to_string(value)) {}
  Field(std::vector<Fields> list) : items(std::move(list)) {}

  std::string text;
  std::vector<Fields> items;
};

/// The text has no line end after its last line. Values are inserted as they are.
std::string render(const std::string& name, const Fields& fields);

/// Joins pieces of code into lines, each indented by `depth` levels.
std::string indent(const std::vector<std::string>& pieces, int depth);

}  // namespace defg::codegen
