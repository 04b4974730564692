#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/kernel_facts.hpp"

namespace defg::check {

/// One unit of OpenCL source, parsed. This header keeps libclang from the rest of the checker.
class KernelFile {
 public:
  /// `options` are clang's. Throws `ir::Failure`.
  KernelFile(const std::string& source, const std::vector<std::string>& options);
  KernelFile(KernelFile&&) noexcept;
  ~KernelFile();

  const std::vector<ir::Finding>& errors() const;
  std::vector<std::string> kernel_names() const;
  /// Where a function is defined, be it a kernel or not.
  std::optional<ir::FileLocation> find_function(const std::string& name) const;
  /// `name` must be one of `kernel_names()`.
  ir::KernelFacts read_kernel(const std::string& name) const;
  /// Each after those it contains.
  const std::vector<ir::StructLayout>& structs() const;

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

}  // namespace defg::check
