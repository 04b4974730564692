#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace test {

/// A folder that lasts as long as the object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(std::string_view name = {}) const;
  /// Returns the new file's path.
  std::string write(std::string_view name, std::string_view contents) const;

 private:
  std::string root_;
};

std::string read_file(const std::string& path);

/// The path of a real input, such as "data/images/camera.png", if the shared folder is present.
std::optional<std::string> shared_file(std::string_view name);

}  // namespace test
