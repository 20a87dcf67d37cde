// Graphs, and the executable graphs that are made from them. All are filed under their handles, and
// every function here throws Refusal for a handle that is not, or no longer, valid.
#pragma once

#include <driver_types.h>

#include <map>
#include <set>
#include <vector>

#include "runtime/work.h"

namespace cudalabs::sim {

struct Node {
  Address graph = 0;
  Work work;
  std::vector<Address> dependencies;
  Address child = 0;     // the graph that a child node owns
  Address original = 0;  // the node that it is a clone of
  std::map<cudaKernelNodeAttrID, cudaKernelNodeAttrValue> hints;
};

struct Graph {
  int device = 0;
  std::set<Address> nodes;  // handles count up, so these are in the order of their making
  bool is_child = false;
};

// A node of an executable graph.
struct PlannedNode {
  Address node = 0;
  Work work;
  std::vector<std::size_t> dependencies;  // places in the same plan
  std::vector<PlannedNode> child;
  bool is_enabled = true;
};

// Each node comes after its dependencies.
using Plan = std::vector<PlannedNode>;

struct ExecutableGraph {
  int device = 0;
  Plan plan;
  std::uint64_t flags = 0;
  Frontier last_launch;  // the next one follows it, in whichever stream
};

class Graphs {
 public:
  Address create(int device);
  Address clone(Address handle);
  void destroy(Address handle);
  Graph& graph(Address handle);

  Address add_node(Address graph_handle, std::vector<Address> dependencies, Work work);
  void destroy_node(Address handle);
  Node& node(Address handle);
  std::vector<Address> dependents_of(Address handle);

  // Makes a child node own a clone of `child`.
  void set_child(Node& parent, Address child);

  // Refuses a graph with a cycle.
  Plan plan_of(Address handle);

  Address instantiate(Address handle, std::uint64_t flags);
  ExecutableGraph& executable(Address handle);
  void destroy_executable(Address handle);

  void drop_those_of(int device);

  std::uint64_t launch_count = 0;
  // What launches have allocated, and nothing queued since has freed.
  std::set<Address> unfreed_allocations;

 private:
  std::map<Address, Graph> graphs_;
  std::map<Address, Node> nodes_;
  std::map<Address, ExecutableGraph> executables_;
  Address next_handle_ = 0x6'0000'0000;
};

}  // namespace cudalabs::sim
