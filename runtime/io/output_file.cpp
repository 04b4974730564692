#include "defg/internal/output_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <utility>

#include "base/failure.hpp"

namespace defg::rt {
namespace {

// With its final slash; empty for the current folder.
std::string folder_of(const std::string& path) {
  return path.substr(0, path.rfind('/') + 1);
}

// Unlike realpath, this follows a link to a file that does not exist yet.
std::string follow_links(std::string path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    std::string target(PATH_MAX, '\0');
    const ssize_t length = readlink(path.c_str(), target.data(), target.size());
    if (length < 0) break;
    target.resize(static_cast<std::size_t>(length));
    path = target.starts_with('/') ? target : folder_of(path).append(target);
  }
  return path;
}

// The type and permissions of what is at `path`, or 0 for nothing. Throws if it is not writable.
mode_t existing_mode(const std::string& path) {
  if (path.empty()) throw Error("the name of an output file is empty");
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    if (errno != ENOENT) fail_to("write", path);
    return 0;
  }
  if (S_ISDIR(status.st_mode)) fail_to("write", path, EISDIR);
  if (access(path.c_str(), W_OK) != 0) fail_to("write", path);
  return status.st_mode;
}

// A pipe or a device cannot be replaced, so it is written in place.
bool is_special(mode_t mode) {
  return mode != 0 && !S_ISREG(mode);
}

}  // namespace

void OutputFile::check_writable(const std::string& path) {
  if (is_special(existing_mode(path))) return;
  const OutputFile trial(path);
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  const mode_t mode = existing_mode(path_);
  if (is_special(mode)) {
    stream_ = std::fopen(path_.c_str(), "wbe");
    if (stream_ == nullptr) fail_to("write", path_);
    return;
  }
  target_ = follow_links(path_);
  static std::atomic<unsigned> serial;
  do {
    temporary_ = fmt::format("{}.defg-{}-{}.tmp", folder_of(target_), getpid(), serial++);
    stream_ = std::fopen(temporary_.c_str(), "wbxe");
  } while (stream_ == nullptr && errno == EEXIST);
  if (stream_ == nullptr && errno == ENOENT) {
    fail(path_, fmt::format("cannot write: the folder {} does not exist", folder_of(target_)));
  }
  if (stream_ == nullptr) fail_to("write", path_);
  // Some file systems have no permissions to keep, so a refusal is not an error.
  if (mode != 0) fchmod(fileno(stream_), mode & (S_IRWXU | S_IRWXG | S_IRWXO));
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::span<const std::byte> bytes) {
  if (stream_ == nullptr) fail_to("write", path_, EBADF);
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) {
    fail_to("write", path_);
  }
}

void OutputFile::close() {
  if (stream_ == nullptr) fail_to("write", path_, EBADF);
  if (std::ferror(stream_) != 0) fail_to("write", path_, EIO);
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail_to("write", path_);
  is_complete_ = true;
}

void OutputFile::commit() {
  if (!is_complete_) close();
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail_to("write", path_);
  temporary_.clear();
}

}  // namespace defg::rt
