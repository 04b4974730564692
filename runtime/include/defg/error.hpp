#pragma once

#include <stdexcept>

namespace defg {

/// Every failure that DEFG reports. `what()` is a message for the user that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace defg
