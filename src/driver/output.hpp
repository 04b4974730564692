#pragma once

#include <string>
#include <vector>

#include "ir/program.hpp"

namespace defg::driver {

struct OutputText {
  std::string path;
  std::string text;
};

/// The C++ for `plan`: the source at `source_path`, and then the header beside it.
std::vector<OutputText> generated_files(const ir::Program& plan, const std::string& source_path);

/// A Make rule: `target` depends on `input` and on every kernel file that was read.
std::string depfile_text(const std::string& target, const std::string& input,
                         const ir::Program& program);

/// Refuses to go on if `output` is one of the files that are being read.
void protect_inputs(const std::string& output, const std::vector<std::string>& inputs);

/// Refuses to go on if the depfile would take the place of `output`.
void check_depfile(const std::string& depfile, const std::string& output);

/// No file appears until all have been written in full.
void write_files(const std::vector<OutputText>& files);

}  // namespace defg::driver
