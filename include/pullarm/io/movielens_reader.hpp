// A downloaded MovieLens folder (100K, 1M, 10M or a CSV release), with an arm per genre.
#pragma once
#include <array>
#include <bit>
#include <pullarm/io/datasets/movielens_films.hpp>

namespace pullarm::io {

namespace detail {

/// Calls visit(genre bits, half stars) for each rating, and returns the genres' names by bit.
template <class Visit>
std::vector<std::string> for_each_rating(const std::filesystem::path& folder, Visit visit) {
  Films films;
  const auto rate = [&](std::uint64_t film, double stars) {
    if (stars < 0.5 || stars > 5 || 2 * stars != std::floor(2 * stars)) {
      refuse("a rating", "0.5 to 5 in half stars", to_text(stars));
    }
    visit(films.bits_of(film), static_cast<std::size_t>(2 * stars));
  };
  const auto rate_fields = [&](const std::vector<std::string_view>& fields) {
    rate(parse_count("the film's id", fields[1]), parse_number("a rating", fields[2]));
  };
  const auto file = [&](const std::string& name) {
    return exists(folder / name) || !exists(folder / (name + ".gz")) ? folder / name
                                                                     : folder / (name + ".gz");
  };
  if (exists(file("ratings.dat"))) {
    films = Films::from_dat(file("movies.dat"));
    for_each_line(file("ratings.dat"), "::", 4, false, rate_fields);
  } else if (exists(file("u.data"))) {
    films = Films::from_flags(file("u.item"));
    for_each_line(file("u.data"), "\t", 4, false, rate_fields);
  } else if (exists(file("ratings.csv"))) {
    films = Films::from_csv(file("movies.csv"));
    CsvReader table(file("ratings.csv"), {}, {"movieId", "rating"});
    const std::size_t id = table.column("movieId");
    const std::size_t rating = table.column("rating");
    table.expect_numbers(rating);
    while (table.next()) {
      const std::uint64_t film = Films::film_id(table, id);
      const double stars = table.number(rating);
      try {
        rate(film, stars);
      } catch (const std::invalid_argument& error) {
        table.fail(films.genre_bits.contains(film) ? rating : id, error.what());
      }
    }
  } else {
    throw std::invalid_argument(
        folder.string() +
        ": expected a MovieLens folder, with ratings.dat, ratings.csv or u.data in it");
  }
  return films.genres;
}

}  // namespace detail

struct MovieLens {
  RewardCounts counts;  ///< The genres that have ratings, in alphabetical order.
  RatingsTable table;   ///< Every rating, with the same arms; empty unless asked for.
  std::uint64_t ratings = 0;
  std::uint64_t without_genre = 0;  ///< Ratings that belong to no arm.
};

enum class KeepRows : bool { no, yes };

inline MovieLens read_movielens(const std::filesystem::path& folder, KeepRows keep = KeepRows::no) {
  MovieLens data;
  std::array<std::array<double, 11>, RatingsTable::most_arms> counts{};
  std::uint32_t rated = 0;
  bool half_stars = false;
  const auto genres = detail::for_each_rating(folder, [&](std::uint32_t bits, std::size_t halves) {
    ++data.ratings;
    if (bits == 0) ++data.without_genre;
    rated |= bits;
    half_stars |= halves % 2 == 1;
    if (keep == KeepRows::yes) {
      data.table.arm_bits.push_back(bits);
      data.table.ratings.push_back(static_cast<double>(halves) / 2);
    }
    for (; bits != 0; bits &= bits - 1)
      counts[static_cast<std::size_t>(std::countr_zero(bits))][halves] += 1;
  });
  if (rated == 0) throw std::invalid_argument(folder.string() + ": no rating has a genre");

  std::map<std::string, std::size_t> bit_by_name;
  for (std::size_t bit = 0; bit < genres.size(); ++bit) {
    if ((rated >> bit & 1) != 0) bit_by_name[genres[bit]] = bit;
  }
  const std::vector<std::uint32_t> as_met = data.table.arm_bits;
  std::fill(data.table.arm_bits.begin(), data.table.arm_bits.end(), 0);
  const std::size_t step = half_stars ? 1 : 2;
  for (const auto& [name, bit] : bit_by_name) {
    for (std::size_t row = 0; row < as_met.size(); ++row) {
      data.table.arm_bits[row] |= (as_met[row] >> bit & 1) << data.counts.arms.size();
    }
    data.counts.names.push_back(name);
    auto& outcomes = data.counts.arms.emplace_back();
    for (std::size_t halves = step; halves <= 10; halves += step) {
      outcomes.push_back({static_cast<double>(halves) / 2, counts[bit][halves]});
    }
  }
  data.table.names = data.counts.names;
  return data;
}

}  // namespace pullarm::io
