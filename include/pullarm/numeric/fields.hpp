// A plain struct of numbers as a list of them.
#pragma once
#include <array>
#include <concepts>
#include <pullarm/numeric/math.hpp>
#include <type_traits>
#include <utility>

namespace pullarm::detail {

template <class Record, Number Real>
inline constexpr std::size_t field_count = std::is_empty_v<Record> ? 0
                                                                   : sizeof(Record) / sizeof(Real);

template <Number Real, class Record>
PULLARM_INLINE Real field(const Record& record, std::size_t index) {
  Real value;
  memcpy(static_cast<void*>(&value), reinterpret_cast<const char*>(&record) + index * sizeof(Real),
         sizeof(Real));
  return value;
}

template <class Record, Number Real>
PULLARM_INLINE void set_field(Record& record, std::size_t index, const Real& value) {
  memcpy(reinterpret_cast<char*>(&record) + index * sizeof(Real), &value, sizeof(Real));
}

template <class Record, Number Real, class ValueOfField>
PULLARM_INLINE Record make_record([[maybe_unused]] ValueOfField value_of) {
  Record record;
  constexpr std::size_t fields = field_count<Record, Real>;
  if constexpr (fields != 0) {
    PULLARM_UNROLL(16)
    for (std::size_t index = 0; index != fields; ++index)
      set_field<Record, Real>(record, index, value_of(index));
  }
  return record;
}

template <class Record, Number Real>
PULLARM_INLINE Record filled(double value) {
  return make_record<Record, Real>([=](std::size_t) PULLARM_INLINE_LAMBDA { return Real(value); });
}

/// The same record over another number type, from one over double.
template <class Record, Number Real, class OfOneLane>
PULLARM_INLINE Record in_every_lane(const OfOneLane& record) {
  return make_record<Record, Real>(
      [&](std::size_t index) PULLARM_INLINE_LAMBDA { return Real(field<double>(record, index)); });
}

/// The same with of_lane(lane) in each lane.
template <class Record, Number Real, class OfLane>
PULLARM_HOST_INLINE Record gathered(OfLane of_lane) {
  return make_record<Record, Real>([&](std::size_t index) PULLARM_INLINE_LAMBDA {
    return NumberOps<Real>::generate(
        [&](std::size_t lane) { return field<double>(of_lane(lane), index); });
  });
}

/// In every lane.
template <Number Real, class Record>
PULLARM_INLINE bool same_fields(const Record& a, const Record& b) {
  Mask<Real> differ(false);
  for (std::size_t index = 0; index != field_count<Record, Real>; ++index)
    differ = differ || (field<Real>(a, index) != field<Real>(b, index));
  return !math::any<Real>(differ);
}

/// `mask ? yes : no` in each lane.
template <Number Real, class Record>
PULLARM_INLINE Record select_record(const Mask<Real>& mask, const Record& yes, const Record& no) {
  return make_record<Record, Real>([&](std::size_t index) PULLARM_INLINE_LAMBDA {
    return math::select(mask, field<Real>(yes, index), field<Real>(no, index));
  });
}

template <Number Real>
PULLARM_INLINE std::array<double, lanes<Real>> lanes_of(const Real& value) {
  std::array<double, lanes<Real>> values;
  NumberOps<Real>::store(values.data(), value);
  return values;
}

/// Combines the lanes into one value.
template <Number Real, class Combine>
PULLARM_HOST_INLINE double fold_lanes(const Real& values, Combine combine) {
  auto each = lanes_of(values);
  PULLARM_UNROLL(4)
  for (std::size_t half = lanes<Real> / 2; half > 0; half /= 2) {
    PULLARM_UNROLL(4)
    for (std::size_t lane = 0; lane < half; ++lane)
      each[lane] = combine(each[lane], each[lane + half]);
  }
  return each[0];
}

template <class Real, std::size_t Field>
struct ConvertsOnlyTo {
  template <std::same_as<Real> Target>
  operator Target() const;  // NOLINT(google-explicit-constructor)
};

template <class Record, class Real, std::size_t... Field>
constexpr bool takes_only(std::index_sequence<Field...> /*fields*/) {
  return requires { Record{ConvertsOnlyTo<Real, Field>{}...}; };
}

/// A Real, or a struct whose every byte belongs to one, through any arrays and structs within it.
/// If it has constructors, one must take just those Reals.
template <class Record, class Real>
concept MadeOf = std::same_as<Record, Real> || std::is_empty_v<Record> ||
    (std::is_trivially_copy_constructible_v<Record> && sizeof(Record) % sizeof(Real) == 0 &&
     takes_only<Record, Real>(std::make_index_sequence<field_count<Record, Real>>()));

}  // namespace pullarm::detail
