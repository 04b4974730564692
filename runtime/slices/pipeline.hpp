#pragma once

#include <vector>

#include "slices/schedule.hpp"

namespace defg::rt {

/// The last commands of a schedule that touch one operand's host memory.
struct HostEvents {  // NOLINT(bugprone-exception-escape): as for `Piece`
  cl::Event last_use;
  cl::Event last_download;
};

/// Queues a schedule so that one slice's upload, the kernel of the one before and the download of
/// the one before that run at once. Afterwards the device's main queue is behind all of it.
/// It changes no `Storage`, so each device can have a thread of its own.
std::vector<HostEvents> queue_schedule(const SlicedStatement& statement, const Schedule& schedule);

}  // namespace defg::rt
