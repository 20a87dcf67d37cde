// Graphs as a whole: making them, their edges, and questions about their shape.
#include <cstdio>

#include "runtime/api/graph_arguments.h"

using namespace cudalabs::sim;

namespace {

// With no array, gives the number of nodes. With one, `count` is its size, and spare places are
// null.
void give_nodes(const std::vector<Address>& nodes, cudaGraphNode_t* array, size_t* count) {
  const size_t room = required(count);
  for (size_t i = 0; array != nullptr && i < room; ++i) {
    array[i] = static_cast<cudaGraphNode_t>(i < nodes.size() ? pointer_to(nodes[i]) : nullptr);
  }
  *count = array != nullptr ? std::min(room, nodes.size()) : nodes.size();
}

cudaError_t get_edges(std::string_view name, cudaGraph_t graph, cudaGraphNode_t* from,
                      cudaGraphNode_t* to, size_t* count) {
  return refusable_call(name, [&](Runtime& runtime) {
    require((from == nullptr) == (to == nullptr));
    std::vector<Address> starts;
    std::vector<Address> ends;
    for (const Address node : runtime.graphs.graph(address_of(graph)).nodes) {
      const std::vector<Address>& dependencies = runtime.graphs.node(node).dependencies;
      starts.insert(starts.end(), dependencies.begin(), dependencies.end());
      ends.resize(starts.size(), node);
    }
    size_t room = required(count);
    give_nodes(starts, from, &room);
    give_nodes(ends, to, count);
  });
}

cudaError_t get_dependencies(std::string_view name, cudaGraphNode_t node, cudaGraphNode_t* result,
                             size_t* count) {
  return refusable_call(name, [&](Runtime& runtime) {
    give_nodes(runtime.graphs.node(address_of(node)).dependencies, result, count);
  });
}

cudaError_t get_dependents(std::string_view name, cudaGraphNode_t node, cudaGraphNode_t* result,
                           size_t* count) {
  return refusable_call(name, [&](Runtime& runtime) {
    give_nodes(runtime.graphs.dependents_of(address_of(node)), result, count);
  });
}

enum class EdgeChange : std::uint8_t { Add, Remove };

cudaError_t change_edges(std::string_view name, EdgeChange change, cudaGraph_t graph,
                         const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count) {
  return refusable_call(name, [&](Runtime& runtime) {
    const std::set<Address>& members = runtime.graphs.graph(address_of(graph)).nodes;
    const std::vector<Address> starts = nodes_in(from, count);
    const std::vector<Address> ends = nodes_in(to, count);
    for (size_t i = 0; i < count; ++i) {
      require(members.contains(starts[i]) && members.contains(ends[i]) && starts[i] != ends[i]);
      std::vector<Address>& dependencies = runtime.graphs.node(ends[i]).dependencies;
      if (change == EdgeChange::Remove) {
        require(std::erase(dependencies, starts[i]) != 0);
      } else {
        require(std::ranges::count(dependencies, starts[i]) == 0);
        dependencies.push_back(starts[i]);
      }
    }
  });
}

std::string label_of(const Work& work) {
  if (work.takes_time()) return work.name;
  switch (node_type_of(work)) {
    case cudaGraphNodeTypeHost: return "a host function";
    case cudaGraphNodeTypeGraph: return "a child graph";
    case cudaGraphNodeTypeWaitEvent: return "a wait for an event";
    case cudaGraphNodeTypeEventRecord: return "a record of an event";
    case cudaGraphNodeTypeMemAlloc: return "an allocation";
    case cudaGraphNodeTypeMemFree: return "a free";
    default: return "empty";
  }
}

#if CUDART_VERSION >= 13000
// Every edge here is of the default kind, which is all zeros.
void clear_edge_data(cudaGraphEdgeData* edges, const size_t* count) {
  if (edges != nullptr && count != nullptr) std::fill_n(edges, *count, cudaGraphEdgeData{});
}
#endif

}  // namespace

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* result, unsigned flags) {
  return api_call(__func__, [&](Runtime& runtime) {
    require(result != nullptr && flags == 0);
    return give(result, pointer_to(runtime.graphs.create(runtime.thread().device)));
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* result, cudaGraph_t original) {
  return api_call(__func__, [&](Runtime& runtime) {
    require(result != nullptr);
    return give(result, pointer_to(runtime.graphs.clone(address_of(original))));
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    require(!runtime.graphs.graph(address_of(graph)).is_child);
    require(!runtime.captures.is_filling(address_of(graph)), cudaErrorIllegalState);
    runtime.graphs.destroy(address_of(graph));
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return refusable_call(__func__,
                        [&](Runtime& runtime) { runtime.graphs.destroy_node(address_of(node)); });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* result, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return api_call(__func__, [&](Runtime& runtime) {
    require(original != nullptr);
    for (const Address node : runtime.graphs.graph(address_of(clone)).nodes) {
      if (runtime.graphs.node(node).original == address_of(original))
        return give(result, pointer_to(node));
    }
    return cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* result) {
  return api_call(__func__, [&](Runtime& runtime) {
    return give(result, node_type_of(runtime.graphs.node(address_of(node)).work));
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* result, size_t* count) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    const std::set<Address>& nodes = runtime.graphs.graph(address_of(graph)).nodes;
    give_nodes({nodes.begin(), nodes.end()}, result, count);
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* result, size_t* count) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    std::vector<Address> roots;
    for (const Address node : runtime.graphs.graph(address_of(graph)).nodes) {
      if (runtime.graphs.node(node).dependencies.empty()) roots.push_back(node);
    }
    give_nodes(roots, result, count);
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    const Plan plan = runtime.graphs.plan_of(address_of(graph));
    std::FILE* file = std::fopen(&required(path), "w");
    require(file != nullptr, cudaErrorOperatingSystem);
    std::fputs("digraph dot {\n", file);
    for (std::size_t i = 0; i < plan.size(); ++i) {
      std::fprintf(file, "  %zu [label=\"%s\"];\n", i, label_of(plan[i].work).c_str());
      for (const std::size_t dependency : plan[i].dependencies) {
        std::fprintf(file, "  %zu -> %zu;\n", dependency, i);
      }
    }
    std::fputs("}\n", file);
    require(std::fclose(file) == 0, cudaErrorOperatingSystem);
  });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edges, size_t* count) {
  clear_edge_data(edges, count);
  return get_edges(__func__, graph, from, to, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* result,
                                         cudaGraphEdgeData* edges, size_t* count) {
  clear_edge_data(edges, count);
  return get_dependencies(__func__, node, result, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* result,
                                           cudaGraphEdgeData* edges, size_t* count) {
  clear_edge_data(edges, count);
  return get_dependents(__func__, node, result, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* /*edges*/,
                                     size_t count) {
  return change_edges(__func__, EdgeChange::Add, graph, from, to, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* /*edges*/, size_t count) {
  return change_edges(__func__, EdgeChange::Remove, graph, from, to, count);
}
#else
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
  return get_edges(__func__, graph, from, to, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* result,
                                         size_t* count) {
  return get_dependencies(__func__, node, result, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* result,
                                           size_t* count) {
  return get_dependents(__func__, node, result, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return change_edges(__func__, EdgeChange::Add, graph, from, to, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return change_edges(__func__, EdgeChange::Remove, graph, from, to, count);
}
#endif

}  // extern "C"
