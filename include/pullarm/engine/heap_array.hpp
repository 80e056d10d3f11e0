// An array on the heap that is aligned for SIMD, and quick to compile.
#pragma once
#include <pullarm/numeric/number.hpp>
#include <vector>

namespace pullarm::detail {

/// Zeroed cache lines. No kernel has any, but nvcc asks that code shared with one could call these.
class Lines {
 public:
  Lines() = default;
  PULLARM_HOST_DEVICE PULLARM_NOINLINE explicit Lines(std::size_t bytes) : lines_(count(bytes)) {}
  PULLARM_NOINLINE Lines(const Lines&) = default;
  Lines(Lines&&) = default;
  Lines& operator=(const Lines&) = default;
  Lines& operator=(Lines&&) = default;
  PULLARM_NOINLINE ~Lines() = default;

  PULLARM_HOST_DEVICE PULLARM_NOINLINE void resize(std::size_t bytes) {
    lines_.resize(count(bytes));
  }
  void reserve(std::size_t bytes) { lines_.reserve(count(bytes)); }
  PULLARM_INLINE void* data() const { return const_cast<Line*>(lines_.data()); }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  static PULLARM_INLINE std::size_t count(std::size_t bytes) { return (bytes + 63) / 64; }

  std::vector<Line> lines_;
};

/// An array of plain data, aligned for SIMD. Unlike std::vector, it has almost nothing to compile
/// for each T. Elements are zero unless it has shrunk over them and grown again.
template <class T>
class HeapArray {
 public:
  HeapArray() = default;
  PULLARM_HOST_DEVICE explicit HeapArray(std::size_t size)
      : lines_(size * sizeof(T)), size_(size) {}

  PULLARM_INLINE T* data() const { return static_cast<T*>(lines_.data()); }
  PULLARM_INLINE T& operator[](std::size_t i) const {
#if defined(_GLIBCXX_ASSERTIONS) && !defined(__CUDA_ARCH__)
    if (i >= size_) __builtin_trap();
#endif
    return data()[i];
  }
  PULLARM_INLINE std::size_t size() const { return size_; }
  PULLARM_HOST_DEVICE void resize(std::size_t size) {
    lines_.resize(size * sizeof(T));
    size_ = size;
  }
  void reserve(std::size_t size) { lines_.reserve(size * sizeof(T)); }

 private:
  Lines lines_;
  std::size_t size_ = 0;
};

}  // namespace pullarm::detail
