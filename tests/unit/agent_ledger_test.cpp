// Agents that are copied, killed, restored and merged at random, against a plain ledger.
#include <pullarm/io/any_agent_file.hpp>

#include "support/live.hpp"
#include "support/property.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

/// Where two agents differ over a decision, the later of these stands.
enum class Fate : std::uint8_t { open, expired, cancelled, rewarded };

struct Worker {
  AnyAgent agent;
  std::map<std::size_t, Fate> known{};  ///< By position in Service::made.
  std::set<std::size_t> held{};         ///< Made here, or by an agent that this is a copy of.
};

struct SavedWorker {
  std::string json;
  std::map<std::size_t, Fate> known;
  std::set<std::size_t> held;
};

struct Service {
  bool declared;  ///< Every decision then counts at once, so the pulls are known exactly.
  std::vector<Worker> workers{};
  std::vector<SavedWorker> files{};
  std::vector<Outturn> made{};

  void decide(Worker& worker, double reward) {
    worker.known[made.size()] = Fate::open;
    worker.held.insert(made.size());
    made.push_back({worker.agent.decide(), reward});
  }

  /// Any reward may go to any agent, and more than once.
  void reward(Worker& worker, std::size_t which) {
    const bool known = worker.known.contains(which);
    const std::uint64_t ignored = worker.agent.ignored_rewards();
    bool accepted = false;
    try {
      accepted = worker.agent.update(made[which].decision, made[which].reward);
    } catch (const std::invalid_argument&) {
      RC_ASSERT(!known);
      return;
    }
    RC_ASSERT(worker.agent.ignored_rewards() == ignored + (accepted ? 0 : 1));
    if (!known || worker.known[which] >= Fate::cancelled) RC_ASSERT(!accepted);
    if (worker.held.contains(which) && worker.known[which] == Fate::open) RC_ASSERT(accepted);
    if (accepted) worker.known[which] = Fate::rewarded;
  }

  void cancel(Worker& worker, std::size_t which) {
    if (worker.held.contains(which) && worker.agent.cancel(made[which].decision))
      worker.known[which] = Fate::cancelled;
  }

  void expire(Worker& worker, std::uint64_t age) {
    worker.agent.expire(age, 0, [&](const Decision& decision) {
      const auto found = std::find_if(made.begin(), made.end(),
                                      [&](const Outturn& x) { return x.decision == decision; });
      Fate& fate = worker.known.at(static_cast<std::size_t>(found - made.begin()));
      RC_ASSERT(fate <= Fate::expired);
      fate = Fate::expired;
    });
  }

  static void merge(Worker& worker, const Worker& other) {
    worker.agent.merge(other.agent);
    for (const auto& [which, fate] : other.known)
      worker.known[which] = std::max(worker.known[which], fate);
  }

  void assert_counts(const Worker& worker) const {
    for (const std::size_t arm : worker.agent.arm_ids()) {
      double sum = 0, settled = 0, open = 0;
      for (const auto& [which, fate] : worker.known) {
        if (made[which].decision.arm != arm || fate == Fate::cancelled) continue;
        (fate == Fate::open ? open : settled) += 1;
        if (fate == Fate::rewarded) sum += made[which].reward;
      }
      const ArmView view = worker.agent.arm(arm);
      RC_ASSERT(view.pulls <= settled + open);
      RC_ASSERT(view.pulls >= settled + (declared ? open : 0));
      RC_ASSERT(std::round(view.pulls > 0 ? view.mean * view.pulls : 0) == sum);
    }
  }
};

void interleave(const std::string& policy) {
  Engine engine(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
  Service service{engine.below(3) == 0};
  AgentOptions options{.arms = 2, .rewards = {0, 1000}, .seed = engine(), .probability_draws = 1};
  if (service.declared) options.unreported = 0;
  std::vector<Worker>& workers = service.workers;
  workers.push_back({make_agent(policy, options)});
  const double misses = 0.5 * static_cast<double>(engine.below(2));
  const std::size_t rewarding = 2 + engine.below(8);
  for (int step = 0; step < 200; ++step) {
    Worker& worker = workers[engine.below(workers.size())];
    const std::size_t made = service.made.size();
    const std::size_t recent = made - 1 - engine.below(std::min<std::size_t>(made, 20));
    const std::size_t action = made == 0 ? 0 : engine.below(18 + rewarding);
    std::optional<Worker> newcomer;
    if (action < 7) {
      service.decide(worker, engine.uniform() < misses ? 0 : std::ceil(1000 * engine.uniform()));
    } else if (action < 9) {
      service.expire(worker, engine.below(15));
    } else if (action == 9) {
      service.cancel(worker, recent);
    } else if (action < 14) {
      Service::merge(worker, workers[engine.below(workers.size())]);
    } else if (action == 14) {
      newcomer = worker;
    } else if (action == 15) {
      newcomer = Worker{worker.agent.fork(), worker.known};
    } else if (action == 16 || (action == 17 && service.files.empty())) {
      service.files.push_back({io::to_json(worker.agent), worker.known, worker.held});
    } else if (action == 17) {
      const SavedWorker& file = service.files[engine.below(service.files.size())];
      worker = {io::any_agent_from_json(file.json), file.known, file.held};
    } else {
      service.reward(worker, recent);
    }
    service.assert_counts(worker);
    if (newcomer && workers.size() < 4) {
      workers.push_back(std::move(*newcomer));
    } else if (newcomer) {
      workers[engine.below(4)] = std::move(*newcomer);
    }
  }
  for (Worker& worker : workers) service.expire(worker, 0);
  for (const Worker& worker : workers) Service::merge(workers.front(), worker);
  for (Worker& worker : workers) {
    Service::merge(worker, workers.front());
    service.assert_counts(worker);
    for (const std::size_t arm : {0U, 1U})
      RC_ASSERT(worker.agent.arm(arm).pulls == workers.front().agent.arm(arm).pulls);
    // The rule's own tally must agree too, whatever the order of the merges.
    const std::vector<double> own = worker.agent.state().model.sums;
    const std::vector<double> first = workers.front().agent.state().model.sums;
    for (std::size_t i = 0; i < own.size(); ++i) RC_ASSERT(std::abs(own[i] - first[i]) < 1e-6);
  }
}

}  // namespace

TEST_CASE("property: every reward that a surviving agent accepted is counted exactly once") {
  for (const std::string policy : {"auto", "thompson", "exp3"}) {
    INFO(policy);
    check_property(150, [&] { interleave(policy); });
  }
}
