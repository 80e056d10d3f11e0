// Many small arrays in a device's memory, each with a copy on the host, moved in a few transfers.
#pragma once
#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace pullarm::detail {

/// The calls that a GPU's runtime is needed for. Each throws if it fails.
struct DeviceMemory {
  std::size_t (*free_bytes)();
  std::shared_ptr<std::byte> (*allocate)(std::size_t bytes);
  void (*copy)(void* to, const void* from, std::size_t bytes);  ///< In either direction.
  std::size_t shared_bytes;  ///< The most that a warp should keep on the chip.
};

template <class T>
struct Mirrored {
  T* host;
  T* device;
};

class Staging {
 public:
  explicit Staging(const DeviceMemory& memory) : memory_(memory) {}

  template <class T>
  Mirrored<T> zeros(std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignment);
    const std::size_t bytes = (count * sizeof(T) + alignment - 1) / alignment * alignment;
    if (chunks_.empty() || chunks_.back().used + bytes > chunks_.back().host.size()) {
      const std::size_t size = std::max({bytes, used_ / 4, std::size_t{4096}});
      chunks_.push_back({memory_.allocate(size), std::vector<std::byte>(size)});
    }
    Chunk& chunk = chunks_.back();
    const std::size_t at = chunk.used;
    chunk.used += bytes;
    used_ += bytes;
    return {reinterpret_cast<T*>(chunk.host.data() + at),
            reinterpret_cast<T*>(chunk.device.get() + at)};
  }

  /// Where the values will be on the device.
  template <class T>
  const T* operator()(std::span<const T> values) {
    const Mirrored<T> copy = zeros<T>(values.size());
    std::memcpy(static_cast<void*>(copy.host), values.data(), values.size_bytes());
    return copy.device;
  }

  std::size_t bytes() const { return used_; }

  void upload() const {
    for (const Chunk& chunk : chunks_)
      memory_.copy(chunk.device.get(), chunk.host.data(), chunk.used);
  }
  void download() {
    for (Chunk& chunk : chunks_) memory_.copy(chunk.host.data(), chunk.device.get(), chunk.used);
  }

 private:
  static constexpr std::size_t alignment = 16;
  struct Chunk {
    std::shared_ptr<std::byte> device;
    std::vector<std::byte> host;
    std::size_t used = 0;
  };

  DeviceMemory memory_;
  std::vector<Chunk> chunks_;
  std::size_t used_ = 0;
};

}  // namespace pullarm::detail
