// Storage for a struct of numbers, as [row][field][lane].
#pragma once
#include <algorithm>
#include <pullarm/engine/storage.hpp>
#include <pullarm/numeric/fields.hpp>
#include <pullarm/numeric/lane_move.hpp>
#include <span>

namespace pullarm::detail {

/// The same row in every lane.
struct Row {
  std::size_t index;
};

/// A row of its own for each lane.
struct RowPerLane {
  const std::uint32_t* index;
};

/// A row in one lane.
struct Place {
  std::uint32_t row, lane;
};

/// Where there is one lane.
inline std::size_t index_of(Row row) { return row.index; }
inline std::size_t index_of(RowPerLane row) { return *row.index; }

template <Number Real>
struct alignas(sizeof(Real)) TableCell {
  double lane[lanes<Real>];
};

template <class Record, Number Real, class Storage = Heap>
class RecordTable {
  static constexpr std::size_t fields = field_count<Record, Real>;

 public:
  RecordTable() = default;
  PULLARM_INLINE RecordTable(const Storage& storage, std::size_t rows, std::size_t most_rows = 0)
      : cells_(storage.template array<TableCell<Real>>(rows * fields,
                                                       std::max(rows, most_rows) * fields)) {}

  PULLARM_INLINE void resize(std::size_t rows) { cells_.resize(rows * fields); }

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
    return make_record<Record, Real>([&](std::size_t index) PULLARM_INLINE_LAMBDA {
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

  /// OfOneLane is the same record over double.
  template <class OfOneLane>
  PULLARM_HOST_INLINE OfOneLane load_lane(Place place) const {
    return make_record<OfOneLane, double>(
        [&](std::size_t index) { return cell(place.row, index)[place.lane]; });
  }

  template <class OfOneLane>
  PULLARM_HOST_INLINE void store_lane(Place place, const OfOneLane& record) {
    PULLARM_UNROLL(4)
    for (std::size_t index = 0; index != fields; ++index)
      cell(place.row, index)[place.lane] = field<double>(record, index);
  }

  /// Calls visit(row, record) for each of the first rows.
  template <class Visit>
  PULLARM_INLINE void for_each(std::size_t rows, Visit visit) const {
    const auto read = [&](const auto& cells) PULLARM_INLINE_LAMBDA {
      PULLARM_UNROLL(2)
      for (std::size_t row = 0; row < rows; ++row) {
        visit(row, make_record<Record, Real>([&](std::size_t index) PULLARM_INLINE_LAMBDA {
                return NumberOps<Real>::load(cells[row * fields + index].lane);
              }));
      }
    };
    if constexpr (std::same_as<Storage, Arena>) {
      cells_.in_place(read);
    } else {
      read(cells_);
    }
  }

  void take_lane(const LaneMove& move, const RecordTable& donor) {
    move(values().data(), donor.values().data(), values().size());
  }

  PULLARM_INLINE double* cell(std::size_t row, std::size_t index = 0) {
    return cells_[row * fields + index].lane;
  }
  PULLARM_INLINE const double* cell(std::size_t row, std::size_t index = 0) const {
    return cells_[row * fields + index].lane;
  }

 private:
  ArrayIn<Storage, TableCell<Real>> cells_;
};

}  // namespace pullarm::detail
