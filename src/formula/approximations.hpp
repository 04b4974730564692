#pragma once

#include "formula/pass.hpp"

namespace defg::formula {

/// Writes out `erf` of a float, well within OpenCL's 16 ulp. Drivers choose among several
/// polynomials, which costs a GPU its selects and a CPU its vectors.
void expand_slow_functions(ir::Compute compute, Output& out);

}  // namespace defg::formula
