#pragma once

#include "ir/program.hpp"

namespace defg::optimizer {

/// Lets the buffers that a `multi_exec` cuts move slice by slice, overlapping its kernel: their
/// uploads wait for the slices, and a download that follows the statement becomes part of it.
/// It also remarks on how each argument is shared out.
void move_transfers_into_slices(ir::Program& program);

}  // namespace defg::optimizer
