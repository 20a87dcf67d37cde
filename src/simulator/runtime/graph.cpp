#include "runtime/graph.h"

#include "runtime/refusal.h"

namespace cudalabs::sim {

Address Graphs::create(int device) {
  graphs_[next_handle_].device = device;
  return next_handle_++;
}

Graph& Graphs::graph(Address handle) {
  require(graphs_.contains(handle));
  return graphs_.at(handle);
}

Node& Graphs::node(Address handle) {
  require(nodes_.contains(handle));
  return nodes_.at(handle);
}

ExecutableGraph& Graphs::executable(Address handle) {
  require(executables_.contains(handle));
  return executables_.at(handle);
}

Address Graphs::clone(Address handle) {
  const Graph& original = graph(handle);
  for (const Address member : original.nodes) {  // an allocation has one address, and so one owner
    require(node(member).work.lifetime.kind == LifetimeChange::Kind::None, cudaErrorNotSupported);
  }
  const Address copy = create(original.device);
  std::map<Address, Address> clones;
  for (const Address member : original.nodes) {
    clones[member] = add_node(copy, {}, node(member).work);
  }
  for (const auto& [member, cloned] : clones) {
    const Node& from = node(member);
    Node& to = node(cloned);
    to.original = member;
    to.hints = from.hints;
    for (const Address dependency : from.dependencies) {
      to.dependencies.push_back(clones.at(dependency));
    }
    if (from.child != 0) set_child(to, from.child);
  }
  return copy;
}

void Graphs::set_child(Node& parent, Address child) {
  const Address copy = clone(child);
  graph(copy).is_child = true;
  if (parent.child != 0) destroy(parent.child);
  parent.child = copy;
}

void Graphs::destroy(Address handle) {
  for (const Address member : graph(handle).nodes) {
    if (const Address child = node(member).child) destroy(child);
    nodes_.erase(member);
  }
  graphs_.erase(handle);
}

Address Graphs::add_node(Address graph_handle, std::vector<Address> dependencies, Work work) {
  Graph& owner = graph(graph_handle);
  std::set<Address> seen;
  for (const Address dependency : dependencies) {
    require(owner.nodes.contains(dependency) && seen.insert(dependency).second);
  }
  owner.nodes.insert(next_handle_);
  nodes_[next_handle_] = {graph_handle, std::move(work), std::move(dependencies)};
  return next_handle_++;
}

std::vector<Address> Graphs::dependents_of(Address handle) {
  std::vector<Address> dependents;
  for (const Address other : graph(node(handle).graph).nodes) {
    if (std::ranges::count(node(other).dependencies, handle) != 0) dependents.push_back(other);
  }
  return dependents;
}

void Graphs::destroy_node(Address handle) {
  for (const Address dependent : dependents_of(handle)) {
    std::erase(node(dependent).dependencies, handle);
  }
  if (const Address child = node(handle).child) destroy(child);
  graph(node(handle).graph).nodes.erase(handle);
  nodes_.erase(handle);
}

// Of the nodes that could come next, the oldest does.
Plan Graphs::plan_of(Address handle) {
  struct Progress {
    std::size_t dependencies_left = 0;
    std::vector<Address> dependents;
    std::size_t place = 0;
  };
  std::map<Address, Progress> progress;
  std::set<Address> ready;
  for (const Address member : graph(handle).nodes) {
    const std::vector<Address>& dependencies = node(member).dependencies;
    progress[member].dependencies_left = dependencies.size();
    for (const Address dependency : dependencies) {
      progress[dependency].dependents.push_back(member);
    }
    if (dependencies.empty()) ready.insert(member);
  }

  Plan plan;
  while (!ready.empty()) {
    const Address next = ready.extract(ready.begin()).value();
    const Node& source = node(next);
    progress[next].place = plan.size();
    PlannedNode& planned = plan.emplace_back(PlannedNode{next, source.work});
    for (const Address dependency : source.dependencies) {
      planned.dependencies.push_back(progress[dependency].place);
    }
    if (source.child != 0) planned.child = plan_of(source.child);
    for (const Address dependent : progress[next].dependents) {
      if (--progress[dependent].dependencies_left == 0) ready.insert(dependent);
    }
  }
  require(plan.size() == progress.size());
  return plan;
}

Address Graphs::instantiate(Address handle, std::uint64_t flags) {
  ExecutableGraph fresh{graph(handle).device, plan_of(handle), flags};
  executables_[next_handle_] = std::move(fresh);
  return next_handle_++;
}

void Graphs::destroy_executable(Address handle) { require(executables_.erase(handle) != 0); }

void Graphs::drop_those_of(int device) {
  std::erase_if(executables_, [&](const auto& entry) { return entry.second.device == device; });
  std::vector<Address> dropped;
  for (const auto& [handle, one] : graphs_) {
    if (one.device == device && !one.is_child) dropped.push_back(handle);
  }
  for (const Address handle : dropped) {
    destroy(handle);
  }
}

}  // namespace cudalabs::sim
