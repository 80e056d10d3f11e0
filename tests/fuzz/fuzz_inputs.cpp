// A libFuzzer target for everything that parses outside input. tests/fuzz/run builds and runs it.
// The only acceptable failure is std::invalid_argument.
#include <pullarm/io/agent_file.hpp>
#include <pullarm/io/load_arms.hpp>
#include <pullarm/io/log_file.hpp>
#include <pullarm/policies/built_in_list.hpp>
#include <pullarm/policies/catalogue.hpp>
#include <pullarm/replay/replay.hpp>
#include <pullarm/simulation/axis.hpp>

using namespace pullarm;

namespace {

std::string written(const std::string& name, std::string_view content) {
  static const io::PrivateFolder folder;
  std::ofstream(folder.path() / name, std::ios::binary) << content;
  return (folder.path() / name).string();
}

void read_file(unsigned char mode, std::string_view text) {
  io::TableOptions options{.minimise = (mode & 8) != 0, .resample_arms = (mode & 16) != 0};
  options.rows.csv.header = (mode & 32) == 0;
  if ((mode & 64) != 0) options.rows = {options.rows.csv, {{"c", "1"}}, {"99"}};
  const std::string path = written("table.csv", text);
  switch (mode & 7) {
    case 0:
      options.wide = true;
      break;
    case 1:
      options.arm_column = "a";
      options.reward_column = "b";
      if ((mode & 128) != 0) options.count_column = "c";
      break;
    case 2:
      options.successes = "a";
      options.trials = "b";
      if ((mode & 128) != 0) options.arm_column = "c";
      break;
    case 3:
      io::load_arms("matrix:" + path, {.rows = options.rows});
      return;
    case 4: {
      const Log log = io::read_log(path, {options.rows, "a", "b"}).log;
      evaluate_fixed(log, std::vector(log.arms, 1 / static_cast<double>(log.arms)));
      replay(log, Auto{});
      return;
    }
    case 5: {
      const bool csv = (mode & 8) != 0;
      const auto [films, ratings] = cut(text, "\f");
      const auto folder = std::filesystem::path(path).parent_path();
      std::filesystem::remove(folder / "ratings.dat");
      written(csv ? "movies.csv" : "movies.dat", films);
      written(csv ? "ratings.csv" : "ratings.dat", ratings);
      io::load_arms(folder.string());
      return;
    }
    case 7:
      options.count_column = "a";
      options.mean_column = "b";
      options.sd_column = "c";
      if ((mode & 128) != 0) options.arm_column = "#4";
      break;
    default:
      break;
  }
  Engine engine(1);
  if (text.starts_with("g")) options.group_by = "g";
  for (const io::LoadedArms& loaded : options.group_by.empty()
                                          ? std::vector{io::load_arms(path, options)}
                                          : io::load_groups(path, options).arms) {
    if (const auto* arms = std::get_if<PosteriorArms>(&loaded.arms.alternatives()))
      arms->draw(engine);
  }
}

void read_strings(unsigned char mode, std::string_view text) {
  if (mode % 2 == 0) {
    io::parse_arms(text);
    return;
  }
  const Problem problem{3, 100, {0, 1}};
  const BuiltInPolicy policy = parse_policy(expand_sweep(text).back().policy);
  const Problem remembered = policy.forgetting().settle(problem).second;
  detail::visit_built_in<detail::BuiltInTypes>(policy,
                                               [&](const auto& inner) { inner.bind(remembered); });
}

/// The checksum is made right first, or no change would get past it.
template <NamedPolicy P>
void load_and_use(std::string_view text, const P& policy) {
  std::string signed_text(text);
  try {
    nlohmann::json file = nlohmann::json::parse(text);
    file["checksum"] =
        io::detail::JsonChecksum(file.at("agent"), io::detail::decode_count(file.at("version")))
            .value();
    signed_text = nlohmann::json{{"format", "pullarm-agent"},
                                 {"version", file["version"]},
                                 {"checksum", file["checksum"]},
                                 {"agent", file["agent"]}}
                      .dump();
  } catch (const nlohmann::json::exception&) {
    signed_text = text;
  }
  Agent agent = Agent<P>::restore(policy, io::detail::read_agent(signed_text).state);
  try {
    for (int round = 0; round < 5; ++round) agent.update(agent.select(), 1);
    if constexpr (!detail::has_forgetting<RuleOf<P>>) {
      Agent copy = agent;
      copy.expire(1, 0);
      agent.merge(copy);
      Agent fresh{policy, {.arms = 1, .rewards = agent.state().options.rewards}};
      if (agent.arm(0).name.empty()) fresh.merge(agent);
    }
    agent.update(agent.decide(), 1);
    agent.expire(0, 0);
    agent.remove_arm(agent.add_arm());
    for (const std::size_t id : agent.arm_ids()) agent.arm(id);
  } catch (const std::domain_error&) {
    // Forged sums can overflow a score to NaN, which the agent reports.
  }
}

void read_agent(unsigned char mode, std::string_view text) {
  if (mode % 3 == 0) return load_and_use(text, Auto{});
  if (mode % 3 == 1) return load_and_use(text, Exp3{});
  load_and_use(text, Forgetful<Ucb1>{.how = {.window = 20}});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string target =
      std::getenv("PULLARM_FUZZ") != nullptr ? std::getenv("PULLARM_FUZZ") : "files";
  if (size == 0) return 0;
  const std::string_view text(reinterpret_cast<const char*>(data) + 1, size - 1);
  try {
    (target == "files"     ? read_file
     : target == "strings" ? read_strings
                           : read_agent)(data[0], text);
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
