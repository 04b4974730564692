#pragma once

#include <memory>
#include <string>
#include <vector>

namespace defg::rt {

class Session;

/// OpenCL source with its includes in place.
struct KernelSource {
  enum class Kind {
    Whole,    ///< For `execute`, on the first device.
    Sliced,   ///< For `multi_exec`, which brings in all the chosen devices.
    Library,  ///< For data that other kernels leave on a device.
  };

  Kind kind;
  const char* path;
  const char* options;
  std::string text;
};

struct ProgramInfo {
  const char* name;
  const char* file;
  /// The `gpu` declaration: `any`, `all`, `cpu`, `gpu`, or `=` and part of a name.
  std::vector<std::string> devices;
  std::vector<const KernelSource*> sources;
};

/// One run of a program. Making it starts setting up the devices and building the kernels, in the
/// background, so that reading the input takes no extra time.
class Run {
 public:
  explicit Run(const ProgramInfo& program);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  /// Sets the line that a failure belongs to.
  void at(int line) { line_ = line; }
  /// Sets the devices going on what is queued, before the host turns to work of its own.
  void flush();
  /// `DEFG_SECS`
  double seconds();
  /// Waits for the devices, so that none of their failures goes unnoticed.
  void finish();

  /// The exception being handled, as `file:line: error: text`.
  std::string describe_failure() const;

  Session& session() { return *session_; }

 private:
  const ProgramInfo& program_;
  std::unique_ptr<Session> session_;
  int line_ = 0;
};

/// The exception being handled, as `where: error: text`.
std::string describe_failure(const std::string& where);

}  // namespace defg::rt
