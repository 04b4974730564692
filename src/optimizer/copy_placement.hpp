#pragma once

#include "optimizer/effects.hpp"

namespace defg::optimizer {

/// Sets `on_device` for a copy or a scan where only kernels can be next to use the destination.
/// Uploading the source then costs no more than uploading the copy would, and it serves later
/// copies too.
void place_copies(ir::Block& body, const Effects& effects);

}  // namespace defg::optimizer
