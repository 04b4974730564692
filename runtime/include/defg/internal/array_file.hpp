// Arrays in files, without templates. The format follows from the file's extension.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "defg/internal/host_memory.hpp"
#include "defg/internal/output_file.hpp"
#include "defg/types.hpp"

namespace defg::rt {

struct UntypedArray {
  HostMemory elements;
  std::vector<std::size_t> sizes;  ///< Fastest-varying first; a vector counts as one element.
};

UntypedArray read_array_file(const std::string& path, ElementType type);

/// Throws unless the extension names a format that holds `rank` dimensions of `type`.
void check_array_format(const std::string& path, ElementType type, std::size_t rank);

void write_array_file(OutputFile& file, ElementType type, std::span<const std::byte> elements,
                      std::span<const std::size_t> sizes);

}  // namespace defg::rt
