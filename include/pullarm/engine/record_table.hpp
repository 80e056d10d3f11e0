// Storage for a struct of numbers, as [row][field][lane].
#pragma once
#include <algorithm>
#include <array>
#include <pullarm/core/arm_stats.hpp>
#include <pullarm/engine/storage.hpp>
#include <span>
#include <vector>

namespace pullarm::detail {

/// The same row in every lane.
struct Row {
  std::size_t index;
};

/// A row of its own for each lane.
struct RowPerLane {
  const std::uint32_t* index;
};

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
PULLARM_INLINE Record make_record(ValueOfField value_of) {
  Record record;
  constexpr std::size_t fields = field_count<Record, Real>;
  PULLARM_UNROLL(16)
  for (std::size_t index = 0; index != fields; ++index)
    set_field<Record, Real>(record, index, value_of(index));
  return record;
}

template <Number Real>
PULLARM_INLINE std::array<double, lanes<Real>> lanes_of(const Real& value) {
  std::array<double, lanes<Real>> values;
  NumberOps<Real>::store(values.data(), value);
  return values;
}

template <class Record, Number Real, class Storage = Heap>
class RecordTable {
  static_assert(std::is_trivially_copyable_v<Record> &&
                    (std::is_empty_v<Record> || sizeof(Record) % sizeof(Real) == 0),
                "pullarm: a rule's terms and tally must be a Real or a plain struct of Reals");
  static constexpr std::size_t fields = field_count<Record, Real>;

 public:
  RecordTable() = default;
  PULLARM_INLINE RecordTable(const Storage& storage, std::size_t rows, std::size_t most_rows = 0)
      : cells_(storage.template array<Cell>(rows * fields, std::max(rows, most_rows) * fields)) {}

  PULLARM_HOST_DEVICE PULLARM_NOINLINE void resize(std::size_t rows) {
    cells_.resize(rows * fields);
  }

  void reserve(std::size_t rows) { cells_.reserve(rows * fields); }

  std::span<double> values() {
    return {reinterpret_cast<double*>(cells_.data()), cells_.size() * lanes<Real>};
  }
  std::span<const double> values() const {
    return {reinterpret_cast<const double*>(cells_.data()), cells_.size() * lanes<Real>};
  }

  PULLARM_INLINE Record load(Row row) const {
    return make_record<Record, Real>(
        [&](std::size_t index) { return NumberOps<Real>::load(cell(row.index, index)); });
  }

  PULLARM_INLINE Record load(RowPerLane rows) const {
    return make_record<Record, Real>([&](std::size_t index) {
      return NumberOps<Real>::generate(
          [&](std::size_t lane) { return cell(rows.index[lane], index)[lane]; });
    });
  }

  PULLARM_INLINE void store(Row row, const Record& record) {
    for (std::size_t index = 0; index != fields; ++index) {
      NumberOps<Real>::store(cell(row.index, index), field<Real>(record, index));
    }
  }

  PULLARM_INLINE void store(RowPerLane rows, const Record& record) {
    PULLARM_UNROLL(4)
    for (std::size_t index = 0; index != fields; ++index) {
      const auto values = lanes_of(field<Real>(record, index));
      PULLARM_UNROLL(8)
      for (std::size_t lane = 0; lane < lanes<Real>; ++lane) {
        cell(rows.index[lane], index)[lane] = values[lane];
      }
    }
  }

  PULLARM_INLINE double* cell(std::size_t row, std::size_t index = 0) {
    return cells_[row * fields + index].lane;
  }
  PULLARM_INLINE const double* cell(std::size_t row, std::size_t index = 0) const {
    return cells_[row * fields + index].lane;
  }

 private:
  struct alignas(sizeof(Real)) Cell {
    double lane[lanes<Real>];
  };
  ArrayIn<Storage, Cell> cells_;
};

}  // namespace pullarm::detail
