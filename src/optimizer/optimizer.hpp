#pragma once

#include "ir/program.hpp"

namespace defg::optimizer {

/// Turns a checked program into a plan: it adds the fewest transfers that keep every use current,
/// each with its reason, and a remark wherever one proved needless.
void plan_transfers(ir::Program& program);

/// The `-O0` plan: every argument goes up before each kernel and comes down after it.
void plan_every_transfer(ir::Program& program);

}  // namespace defg::optimizer
