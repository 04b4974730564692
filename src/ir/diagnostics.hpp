#pragma once

#include <fmt/core.h>

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ir/location.hpp"

namespace defg::ir {

struct Diagnostic {
  enum class Severity { Error, Warning };

  Severity severity = Severity::Error;
  Location at;
  std::string text;
  std::vector<Finding> notes;  ///< An empty file name means the program's own.

  Diagnostic& note(FileLocation where, std::string note_text);
  Diagnostic& note(Location where, std::string note_text);
  /// Adds "did you mean …?" if there is a word to offer.
  Diagnostic& suggest(const std::optional<std::string>& word);
};

/// Collects the errors and warnings about one program.
class Diagnostics {
 public:
  /// Names the file that `Location`s refer to.
  void set_file(std::string file) { file_ = std::move(file); }
  /// Supplies the lines to show for a file. Those of other files are read when needed.
  void set_text(const std::string& file, std::string text) { texts_[file] = std::move(text); }

  template <class... Args>
  Diagnostic& error(Location at, fmt::format_string<Args...> format, Args&&... args) {
    return add(Diagnostic::Severity::Error, at, fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  Diagnostic& warning(Location at, fmt::format_string<Args...> format, Args&&... args) {
    return add(Diagnostic::Severity::Warning, at, fmt::format(format, std::forward<Args>(args)...));
  }

  bool has_errors() const { return error_count_ > 0; }
  /// Further errors would not be shown, so there is no point in working them out.
  bool is_full() const { return error_count_ >= max_shown; }
  void turn_warnings_into_errors();

  /// Everything so far in source order, each with its line and a caret.
  std::string render();

 private:
  static constexpr std::size_t max_shown = 30;

  Diagnostic& add(Diagnostic::Severity severity, Location at, std::string text);
  std::string render(const FileLocation& where, std::string_view label, std::string_view text);
  const std::string& text_of(const std::string& file);

  std::string file_;
  std::map<std::string, std::string> texts_;
  std::deque<Diagnostic> diagnostics_;
  std::size_t error_count_ = 0;
};

}  // namespace defg::ir
