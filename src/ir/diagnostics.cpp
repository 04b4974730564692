#include "ir/diagnostics.hpp"

#include <algorithm>
#include <tuple>

#include "ir/limits.hpp"
#include "ir/source_file.hpp"

namespace defg::ir {
namespace {

/// The part of the line around `column`, and a caret under that column.
std::string excerpt(std::string_view line, Location at) {
  constexpr int reach = 100;
  line = line.substr(0, find_invalid_utf8(line));
  std::string shown;
  std::string indent;
  int column = 0;
  for (const char byte : line) {
    if (starts_character(byte)) ++column;
    if (std::abs(column - at.column) > reach) continue;
    const bool is_control = static_cast<unsigned char>(byte) < ' ' && byte != '\t';
    shown += is_control ? '?' : byte;
    if (column < at.column && starts_character(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  if (shown.empty()) return "";
  return fmt::format("{:>5} | {}\n{:>5} | {}^\n", at.line, shown, "", indent);
}

}  // namespace

Diagnostic& Diagnostic::note(FileLocation where, std::string note_text) {
  notes.push_back({std::move(where), std::move(note_text)});
  return *this;
}

Diagnostic& Diagnostic::note(Location where, std::string note_text) {
  return note(FileLocation{"", where}, std::move(note_text));
}

Diagnostic& Diagnostic::suggest(const std::optional<std::string>& word) {
  if (word) text += fmt::format("; did you mean '{}'?", *word);
  return *this;
}

Diagnostic& Diagnostics::add(Diagnostic::Severity severity, Location at, std::string text) {
  if (severity == Diagnostic::Severity::Error) ++error_count_;
  return diagnostics_.emplace_back(Diagnostic{severity, at, std::move(text)});
}

void Diagnostics::turn_warnings_into_errors() {
  for (Diagnostic& diagnostic : diagnostics_) diagnostic.severity = Diagnostic::Severity::Error;
  error_count_ = diagnostics_.size();
}

std::string Diagnostics::render() {
  std::stable_sort(diagnostics_.begin(), diagnostics_.end(), [](const auto& a, const auto& b) {
    return std::tie(a.at.line, a.at.column) < std::tie(b.at.line, b.at.column);
  });
  std::string output;
  std::map<Diagnostic::Severity, std::size_t> counts;
  for (const Diagnostic& diagnostic : diagnostics_) {
    const char* const label =
        diagnostic.severity == Diagnostic::Severity::Error ? "error" : "warning";
    const std::size_t count = ++counts[diagnostic.severity];
    if (count == max_shown + 1) output += fmt::format("{}: further {}s not shown\n", file_, label);
    if (count > max_shown) continue;
    output += render({"", diagnostic.at}, label, diagnostic.text);
    for (const auto& note : diagnostic.notes) output += render(note.where, "note", note.text);
  }
  return output;
}

std::string Diagnostics::render(const FileLocation& where, std::string_view label,
                                std::string_view text) {
  const std::string& file = where.file.empty() ? file_ : where.file;
  return fmt::format("{}:{}:{}: {}: {}\n{}", file, where.at.line, where.at.column, label, text,
                     excerpt(line_of(text_of(file), where.at.line), where.at));
}

const std::string& Diagnostics::text_of(const std::string& file) {
  const auto [entry, is_new] = texts_.try_emplace(file);
  try {
    if (is_new) entry->second = read_text_file(file, max_source_bytes);
  } catch (const Failure&) {
    // The message stands without its source line: an XML tree can outlive its source.
  }
  return entry->second;
}

}  // namespace defg::ir
