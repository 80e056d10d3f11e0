// Holds a value of any type, with far less to compile for each than std::function or make_shared.
#pragma once
#include <memory>

namespace pullarm::detail {

/// A copy that only a function made for its type may look into.
template <class T>
std::shared_ptr<void> erased(T value) {
  void (*const destroy)(void*) = [](void* held) { delete static_cast<T*>(held); };
  return {static_cast<void*>(new T(std::move(value))), destroy};
}

template <class T>
std::shared_ptr<const T> shared(T value) {
  const std::shared_ptr<void> held = erased(std::move(value));
  return {held, static_cast<const T*>(held.get())};
}

}  // namespace pullarm::detail
