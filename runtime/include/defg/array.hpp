#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "defg/internal/host_memory.hpp"

namespace defg {

/// A contiguous, resizable range of `T`, in memory that devices can share. New elements are zero.
template <class T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;
  using size_type = std::size_t;
  using iterator = T*;
  using const_iterator = const T*;

  Array() = default;
  explicit Array(std::size_t count) { resize(count); }

  T* data() { return reinterpret_cast<T*>(memory_.data()); }
  const T* data() const { return reinterpret_cast<const T*>(memory_.data()); }
  std::size_t size() const { return memory_.size() / sizeof(T); }
  bool empty() const { return size() == 0; }

  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }

  T* begin() { return data(); }
  T* end() { return data() + size(); }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size(); }

  /// Keeps the first `count` elements. Pointers into the array do not survive growth.
  void resize(std::size_t count) { memory_.resize(count, sizeof(T)); }

  /// For DEFG's own use: the untyped bytes.
  friend rt::HostMemory& memory_of(Array& array) { return array.memory_; }

 private:
  rt::HostMemory memory_;
};

}  // namespace defg
