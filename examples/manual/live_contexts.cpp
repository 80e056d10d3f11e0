#include <iostream>
#include <pullarm/contextual.hpp>
#include <pullarm/io/agent_file.hpp>
#include <pullarm/io/contextual_log_file.hpp>
using namespace pullarm;

int main() {
  ContextualAgent agent{ContextualAuto{},
                        {.names = {"boots", "sandals"},
                         .min_probability = 0.05,
                         .numbers = {"temperature"},
                         .categories = {"city"}}};
  std::ofstream file("visits.csv");
  io::ContextLogWriter log(file, agent);

  Engine weather(1);
  for (int visit = 0; visit < 3000; ++visit) {
    const double temperature = 30 * weather.uniform();
    const Decision shown =
        agent.decide({{"temperature", temperature}, {"city", visit % 2 == 0 ? "Oslo" : "Lima"}});
    const bool suits = (shown.arm == agent.id_of("sandals")) == (temperature > 18);
    const double sale = weather.uniform() < (suits ? 0.6 : 0.1) ? 1 : 0;
    agent.update(shown, sale);  // now or later
    log.add(shown, sale);
  }
  io::save_agent(agent, "shop.json");
  const Probabilities next = agent.probabilities({{"temperature", 28}, {"city", "Perth"}});
  std::cout << next.by_arm[agent.id_of("sandals")] << '\n';
}
