// Where a run's tables live: on the heap, or in memory set aside for a GPU thread.
#pragma once
#include <pullarm/numeric/number.hpp>
#include <vector>

namespace pullarm::detail {

/// The runs that a GPU plays in step.
inline constexpr std::size_t warp_size = 32;

template <class T>
PULLARM_INLINE std::size_t padded_bytes(std::size_t count) {
  return (count * sizeof(T) + 7) / 8 * 8;
}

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

struct Heap {
  std::size_t* arena_bytes = nullptr;  ///< If given, counts what an Arena would need instead.

  template <class T>
  using Array = HeapArray<T>;

  /// Zeros, which may later be resized up to `capacity`.
  template <class T>
  PULLARM_HOST_DEVICE Array<T> array(std::size_t size, std::size_t capacity) const {
    if (arena_bytes != nullptr) *arena_bytes += padded_bytes<T>(capacity);
    return Array<T>(size);
  }
};

/// One run's array. Element i of every run in a warp lies side by side, so they load together.
template <class T>
class Interleaved {
 public:
  PULLARM_INLINE Interleaved(T* first, std::size_t size) : first_(first), size_(size) {
    for (std::size_t i = 0; i < size; ++i) (*this)[i] = T{};
  }

  PULLARM_INLINE T& operator[](std::size_t i) const { return first_[i * warp_size]; }
  PULLARM_INLINE std::size_t size() const { return size_; }
  PULLARM_INLINE void resize(std::size_t size) { size_ = size; }

 private:
  T* first_;
  std::size_t size_;
};

/// Hands one run its arrays out of its warp's memory.
struct Arena {
  std::byte** next;
  std::size_t lane;

  template <class T>
  using Array = Interleaved<T>;

  template <class T>
  PULLARM_INLINE Array<T> array(std::size_t size, std::size_t capacity) const {
    T* const first = reinterpret_cast<T*>(*next) + lane;
    *next += padded_bytes<T>(capacity) * warp_size;
    return {first, size};
  }
};

template <class Storage, class T>
using ArrayIn = typename Storage::template Array<T>;

template <class T, class Storage>
PULLARM_INLINE ArrayIn<Storage, T> zeros(const Storage& storage, std::size_t size) {
  return storage.template array<T>(size, size);
}

}  // namespace pullarm::detail
