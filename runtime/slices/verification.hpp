#pragma once

#include "slices/operand.hpp"

namespace defg::rt {

/// `DEFG_VERIFY`: runs the statement on copies of its buffers, whole and then in slices, and throws
/// if a promise is false, naming the buffer. The buffers themselves are not changed.
///
/// Each slice gets whole buffers in which all that it was not promised has other values. A stray
/// access then shows in the result, where in a real slice it could crash or pass by luck.
void verify_promises(const SlicedStatement& statement, Device& device);

}  // namespace defg::rt
