#pragma once

#include <cstddef>
#include <cstdio>
#include <span>
#include <string>

namespace defg::rt {

/// A file that appears whole, on `commit`, or not at all.
class OutputFile {
 public:
  /// Throws if `path` cannot be written. Leaves nothing behind.
  static void check_writable(const std::string& path);

  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& path() const { return path_; }
  void write(std::span<const std::byte> bytes);
  /// Ends the writing, and so shows up a full disk. With several files, close all, then commit.
  void close();
  void commit();

 private:
  std::string path_;
  std::string target_;     ///< `path_` with its symbolic links followed.
  std::string temporary_;  ///< Empty once committed, and for a pipe or a device.
  std::FILE* stream_ = nullptr;
  bool is_complete_ = false;
};

}  // namespace defg::rt
