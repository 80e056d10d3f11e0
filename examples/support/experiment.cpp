#include "experiment.hpp"

#include <CLI/CLI.hpp>

namespace pullarm::example {

int run(int argc, char** argv, const std::string& about, const std::vector<Option>& options,
        const std::function<void(io::OutputFolder&)>& experiment) {
  const std::string name = std::filesystem::path(argv[0]).filename().string();
  std::string folder = "output/" + name;
  std::string figures = "svg";
  CLI::App app(about, name);
  app.add_option("--output", folder, "The folder for tables and figures")->capture_default_str();
  app.add_option("--figures", figures, "Their type")
      ->check(CLI::IsMember({"svg", "png", "pdf"}))
      ->capture_default_str();
  for (const Option& option : options) {
    const auto add = [&]<class Value>(Value* value) {
      if constexpr (std::same_as<Value, bool>) {
        app.add_flag(option.name, *value, option.help);
      } else {
        app.add_option(option.name, *value, option.help)->capture_default_str();
      }
    };
    std::visit(add, option.value);
  }
  try {
    app.parse(argc, argv);
    io::OutputFolder output(folder, figures);
    experiment(output);
    std::cout << "Tables and figures are in " << folder << '\n';
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << name << ": " << io::printable(error.what()) << '\n';
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace pullarm::example
