#pragma once

#include <string>

namespace defg::ir {

/// A place in the program's own file. Both numbers start at 1, and columns count characters.
struct Location {
  int line = 0;
  int column = 0;

  friend bool operator==(Location, Location) = default;
};

/// A place in any file, such as a kernel's.
struct FileLocation {
  std::string file;
  Location at;
};

/// Something worth pointing at in a file.
struct Finding {
  FileLocation where;
  std::string text;
};

struct Name {
  std::string text;
  Location at;
};

}  // namespace defg::ir
