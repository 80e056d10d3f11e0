// Runs gnuplot, with no shell between and with users' text kept as text.
#pragma once
#include <spawn.h>
#include <sys/wait.h>

#include <boost/nowide/utf/convert.hpp>
#include <pullarm/io/files/write_file.hpp>
#include <pullarm/io/table.hpp>

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace pullarm::io {

struct GnuplotMissing : std::runtime_error {
  GnuplotMissing()
      : std::runtime_error("figures need gnuplot; on Debian or Ubuntu, install gnuplot-nox") {}
};

namespace detail {

/// A string in which every byte that gnuplot might act on is an octal escape.
inline std::string gnuplot_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = byte >= 0x80 || byte == ' ' || std::isalpha(byte) != 0;
    literal += plain ? std::string(1, c) : fmt::format("\\0{:03o}", byte);
  }
  return literal + "\"";
}

inline std::string gnuplot_label(std::string_view text) {
  // Bytes that are not UTF-8, as in a Latin-1 name, would make an SVG unreadable.
  const std::string valid =
      boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size());
  return gnuplot_string(printable(valid));
}

/// gnuplot reads a tick's label as a format.
inline std::string gnuplot_tick(std::string_view text) {
  std::string label;
  for (const char c : text) label.append(c == '%' ? 2 : 1, c);
  return gnuplot_label(label);
}

inline std::string gnuplot_terminal(const std::filesystem::path& path, int width, int height) {
  std::string type = path.extension().string();
  for (char& c : type) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const std::string common = "noenhanced background 'white'";
  if (type == ".svg") return fmt::format("svg size {},{} font 'sans,13' {}", width, height, common);
  if (type == ".png") {
    return fmt::format("pngcairo size {},{} font 'sans,10' {}", width, height, common);
  }
  if (type == ".pdf") {
    return fmt::format("pdfcairo size {}in,{}in font 'sans,13' {}", width / 100.0, height / 100.0,
                       common);
  }
  refuse("a figure's file name", "one ending in .svg, .png or .pdf", in_quotes(path.string()));
}

inline void run_gnuplot(const std::string& commands, const std::filesystem::path& path, int width,
                        int height) {
  const std::string terminal = gnuplot_terminal(path, width, height);
  require_writable("a figure's file name", path);
  const PrivateFolder folder;
  const std::filesystem::path image = folder.path() / "image";
  const std::filesystem::path script = folder.path() / "script";
  write_file(script, [&](std::ostream& out) {
    out << "set encoding utf8\nset terminal " << terminal << "\nset output "
        << gnuplot_string(image.string()) << '\n'
        << commands;
  });
  std::string arguments[] = {"gnuplot", "--default-settings", script.string()};
  char* const argv[] = {arguments[0].data(), arguments[1].data(), arguments[2].data(), nullptr};
  pid_t child = 0;
  if (posix_spawnp(&child, argv[0], nullptr, nullptr, argv, environ) != 0) throw GnuplotMissing();
  int status = 0;
  const bool waited = waitpid(child, &status, 0) == child;
  // POSIX lets a program that is not found show as this status instead of as an error.
  if (waited && WIFEXITED(status) && WEXITSTATUS(status) == 127) throw GnuplotMissing();
  if (!waited || status != 0) {
    throw std::runtime_error("gnuplot could not draw " + path.string());
  }
  write_file(path,
             [&](std::ostream& out) { out << std::ifstream(image, std::ios::binary).rdbuf(); });
}

}  // namespace detail

/// Throws std::invalid_argument unless a figure can go to this path. Call it before long work.
inline void require_figure_path(std::string_view name, const std::filesystem::path& path) {
  detail::gnuplot_terminal(path, 1, 1);
  require_writable(name, path);
}

}  // namespace pullarm::io
