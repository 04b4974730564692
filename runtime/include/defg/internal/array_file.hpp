// Arrays in files, without templates. The format follows from the file's extension.
#pragma once

#include <cstddef>
#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "defg/internal/host_memory.hpp"
#include "defg/types.hpp"

namespace defg::rt {

struct UntypedArray {
  HostMemory elements;
  std::vector<std::size_t> sizes;  ///< Fastest-varying first; a vector counts as one element.
};

UntypedArray read_array_file(const std::string& path, ElementType type);

/// Throws unless the extension names a format that holds `rank` dimensions of `type`.
void check_array_format(const std::string& path, ElementType type, std::size_t rank);

/// A file that appears whole, on `commit`, or not at all.
class OutputFile {
 public:
  /// Throws if `path` cannot be written. Leaves nothing behind.
  static void check_writable(const std::string& path);

  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& path() const { return path_; }
  void write(std::span<const std::byte> bytes);
  void commit();

 private:
  std::string path_;
  std::string target_;     ///< `path_` with its symbolic links followed.
  std::string temporary_;  ///< Empty once committed, and for a pipe or a device.
  std::FILE* stream_ = nullptr;
};

void write_array_file(OutputFile& file, ElementType type, std::span<const std::byte> elements,
                      std::span<const std::size_t> sizes);

}  // namespace defg::rt
