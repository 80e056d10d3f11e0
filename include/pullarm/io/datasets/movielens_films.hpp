// Each film's genres, from any MovieLens release.
#pragma once
#include <pullarm/arms/scanning_arms.hpp>
#include <pullarm/io/csv/csv_reader.hpp>
#include <unordered_map>

namespace pullarm::io::detail {

/// Calls visit(fields) for each line of a file with `count` fields, no header and no quoting. Where
/// the second is a title, it may hold the separator.
template <class Visit>
void for_each_line(const std::filesystem::path& path, std::string_view separator, std::size_t count,
                   bool has_title, Visit visit) {
  LineReader lines(path);
  std::vector<std::string_view> fields;
  for (std::string_view line; !(line = lines.next()).empty();) {
    if ((line = trim(line)).empty()) continue;
    fields.clear();
    for (std::size_t end = 0; end != std::string_view::npos;) {
      end = line.find(separator);
      fields.push_back(trim(line.substr(0, end)));
      if (end != std::string_view::npos) line.remove_prefix(end + separator.size());
    }
    if (fields.size() < count || (fields.size() > count && !has_title)) {
      lines.fail_at(lines.line(), fmt::format("expected {} fields separated by {}", count,
                                              separator == "\t" ? "tabs" : in_quotes(separator)));
    }
    fields.erase(fields.begin() + 2, fields.end() - static_cast<std::ptrdiff_t>(count - 2));
    try {
      visit(fields);
    } catch (const std::invalid_argument& error) {
      lines.fail_at(lines.line(), error.what());
    }
  }
}

struct Films {
  std::vector<std::string> genres;  ///< In the order met.
  std::unordered_map<std::uint64_t, std::uint32_t> genre_bits;

  void add(std::uint64_t film, const std::vector<std::string_view>& its_genres) {
    std::uint32_t bits = 0;
    for (const std::string_view genre : its_genres) {
      const std::string key = column_key(genre);
      if (key.empty() || key == "(nogenreslisted)" || key == "unknown") continue;
      const auto place = static_cast<std::size_t>(
          std::find_if(genres.begin(), genres.end(),
                       [&](const std::string& known) { return column_key(known) == key; }) -
          genres.begin());
      require_count("the number of genres", place + 1, 1, RatingsTable::most_arms);
      if (place == genres.size()) genres.emplace_back(genre);
      bits |= 1U << place;
    }
    if (genre_bits.emplace(film, bits).first->second != bits) {
      refuse("each film", "listed once", std::to_string(film) + " twice");
    }
  }

  std::uint32_t bits_of(std::uint64_t film) const {
    const auto found = genre_bits.find(film);
    if (found == genre_bits.end())
      refuse("a rated film", "in the list of films", std::to_string(film));
    return found->second;
  }

  /// 1M and 10M.
  static Films from_dat(const std::filesystem::path& path) {
    Films films;
    for_each_line(path, "::", 3, true, [&](const auto& fields) {
      films.add(parse_count("the film's id", fields[0]), split(fields[2], '|'));
    });
    return films;
  }

  /// 100K, where a line ends in a flag for each genre.
  static Films from_flags(const std::filesystem::path& path) {
    constexpr std::string_view names[] = {
        "unknown",     "Action", "Adventure", "Animation", "Children's", "Comedy",  "Crime",
        "Documentary", "Drama",  "Fantasy",   "Film-Noir", "Horror",     "Musical", "Mystery",
        "Romance",     "Sci-Fi", "Thriller",  "War",       "Western"};
    Films films;
    for_each_line(path, "|", 5 + std::size(names), true, [&](const auto& fields) {
      std::vector<std::string_view> flagged;
      for (std::size_t i = 0; i < std::size(names); ++i) {
        const std::uint64_t flag = parse_count("a genre's flag", fields[5 + i]);
        if (require_count("a genre's flag", flag, 0, 1) == 1) flagged.push_back(names[i]);
      }
      films.add(parse_count("the film's id", fields[0]), flagged);
    });
    return films;
  }

  /// 20M, 25M, 32M and the "latest" releases.
  static Films from_csv(const std::filesystem::path& path) {
    CsvReader table(path, {}, {"movieId", "genres"});
    const std::size_t id = table.column("movieId");
    const std::size_t list = table.column("genres");
    Films films;
    while (table.next()) {
      const std::uint64_t film = film_id(table, id);
      try {
        films.add(film, split(table.text(list), '|'));
      } catch (const std::invalid_argument& error) {
        table.fail(list, error.what());
      }
    }
    return films;
  }

  static std::uint64_t film_id(CsvReader& table, std::size_t column) {
    return static_cast<std::uint64_t>(std::min(table.count(column), 0x1p63));
  }
};

}  // namespace pullarm::io::detail
