// Where a run's tables live: on the heap, or in memory set aside for a GPU thread.
#pragma once
#include <pullarm/engine/heap_array.hpp>

namespace pullarm::detail {

/// The runs that a GPU plays in step.
inline constexpr std::size_t warp_size = 32;

template <class T>
PULLARM_INLINE std::size_t padded_bytes(std::size_t count) {
  return (count * sizeof(T) + 7) / 8 * 8;
}

struct Heap {
  /// If given, these count what an Arena would need instead.
  std::size_t *arena_bytes = nullptr, *scanned_bytes = nullptr;

  PULLARM_INLINE Heap for_scans() const { return {scanned_bytes, scanned_bytes}; }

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

  /// Calls read(this array). On the chip it takes a copy of its own, whose loads need not ask where
  /// they go.
  template <class Read>
  PULLARM_INLINE void in_place(Read read) const {
#ifdef __CUDA_ARCH__
    if (__isShared(first_)) {
      return read(
          Interleaved(static_cast<T*>(__cvta_shared_to_generic(__cvta_generic_to_shared(first_)))));
    }
#endif
    read(*this);
  }

 private:
  PULLARM_INLINE explicit Interleaved(T* first) : first_(first), size_(0) {}

  T* first_;
  std::size_t size_;
};

/// Hands one run its arrays out of its warp's memory.
struct Arena {
  std::byte** next;
  std::byte** next_scanned;
  std::size_t lane;

  /// For tables that are read whole in every round. Only they earn a place on the chip, where each
  /// byte that a warp takes keeps other warps out.
  PULLARM_INLINE Arena for_scans() const { return {next_scanned, next_scanned, lane}; }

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
