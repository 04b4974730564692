#include "driver/front_end.hpp"

#include <algorithm>
#include <filesystem>

#include "ir/limits.hpp"
#include "ir/source_file.hpp"
#include "ir/suggestion.hpp"
#include "ir/xml.hpp"
#include "parser/parser.hpp"

namespace defg::driver {

std::optional<ir::Program> read_program(const std::string& path, ir::Diagnostics& diagnostics) {
  const bool is_named_as_source = path.ends_with(".defg");
  const std::string text =
      ir::read_text_file(path, is_named_as_source ? ir::max_source_bytes : ir::max_xml_bytes);
  const std::size_t start = text.find_first_not_of(" \t\n");
  if (start != std::string::npos && text[start] == '<') {
    ir::Program program = ir::from_xml(text, path);
    diagnostics.set_file(program.file);
    return program;
  }
  if (text.size() > ir::max_source_bytes) ir::refuse_large_file(path, ir::max_source_bytes);
  diagnostics.set_file(path);
  diagnostics.set_text(path, text);
  std::optional<ir::Program> program = parser::parse_program(text, diagnostics);
  if (program) program->file = path;
  return program;
}

void override_constants(ir::Program& program, const std::vector<std::string>& defines) {
  std::vector<std::string> names;
  names.reserve(program.constants.size());
  for (const ir::Constant& constant : program.constants) names.push_back(constant.name.text);

  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    const std::string name = define.substr(0, equals);
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      const std::optional<std::string> similar = ir::closest_word(name, names);
      throw UsageError(fmt::format("-D {}: the program has no 'const {}'{}", define, name,
                                   similar ? "; did you mean '" + *similar + "'?" : ""));
    }
    ir::Expr& definition =
        program.constants[static_cast<std::size_t>(found - names.begin())].definition;
    const std::string text = equals == std::string::npos ? "1" : define.substr(equals + 1);
    ir::Diagnostics ignored;
    // Shells eat quotes, so a string constant takes the text as it stands.
    const bool is_bare_string = definition.kind == ir::Expr::Kind::String && !text.starts_with('"');
    std::optional<ir::Expr> value = is_bare_string ? ir::Expr{ir::Expr::Kind::String, text}
                                                   : parser::parse_expression(text, ignored);
    if (!value) throw UsageError(fmt::format("-D {}: the value is not an expression", define));
    ir::for_each_term(*value, [&](ir::Expr& term) { term.at = definition.at; });
    definition = std::move(*value);
  }
}

std::vector<std::string> search_folders(const ir::Program& program,
                                        const TranslateOptions& options) {
  std::vector<std::string> folders{std::filesystem::path(options.file).parent_path()};
  // An XML tree may have been written somewhere other than beside its source.
  const std::string beside_source = std::filesystem::path(program.file).parent_path();
  if (beside_source != folders.front()) folders.push_back(beside_source);
  folders.insert(folders.end(), options.include_folders.begin(), options.include_folders.end());
  return folders;
}

}  // namespace defg::driver
