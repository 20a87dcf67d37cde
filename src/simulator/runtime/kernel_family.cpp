// Runs a kernel, then its children, then theirs, and checks the order among them.
#include "report/text.h"
#include "runtime/child_launches.h"
#include "runtime/sync_findings.h"

namespace cudalabs::sim {
namespace {

// Each child is compared with this many before it, since there may be thousands.
constexpr std::size_t kSiblingsCompared = 256;
constexpr int kMaxNestedLaunches = 500;

void add_results(Work& parent, Work& child) {
  parent.footprint.add(child.footprint);
  parent.output.printed += child.output.printed;
  parent.output.assertions += child.output.assertions;
  child.output = {};
}

Children run_child(Runtime& runtime, Child& child) {
  runtime.memory.forget_old_buffers();
  if (child.kernel.program != nullptr) return run_grid(runtime, child.kernel, child.work);
  child.work.run(child.work);
  return {};
}

void check_children(Runtime& runtime, const std::deque<Child>& children) {
  for (std::size_t i = 0; i < children.size(); ++i) {
    const Work& work = children[i].work;
    for (std::size_t j = i - std::min(i, kSiblingsCompared); j < i; ++j) {
      const Work& earlier = children[j].work;
      if (work.done.includes(earlier.track, j + 1)) continue;
      if (auto finding = check_unordered(runtime.memory, work, earlier))
        runtime.journal.add(*finding);
    }
  }
}

void check_against_parent(Runtime& runtime, const std::deque<Child>& children) {
  Footprint afterwards;
  for (std::size_t left = children.size(); left > 0; --left) {
    const Child& child = children[left - 1];
    afterwards.add(child.parent_afterwards);
    if (auto finding = check_parent(runtime.memory, afterwards, child.work))
      runtime.journal.add(*finding);
  }
}

// A kernel may launch itself into the tail without limit, so only the other children recurse.
void run_descendants(Runtime& runtime, Work& ancestor, Children children, int nesting) {
  if (nesting > kMaxNestedLaunches) {
    runtime.end_as_unsupported(
        Unsupported(text("launches nested over ", kMaxNestedLaunches, " deep"), ancestor.line()));
  }
  std::vector<Child> tail;  // the next to run is the last
  for (;;) {
    for (Child& child : children.beside_parent) {
      run_descendants(runtime, child.work, run_child(runtime, child), nesting + 1);
      add_results(ancestor, child.work);
    }
    check_against_parent(runtime, children.beside_parent);
    check_children(runtime, children.beside_parent);

    std::move(children.tail.rbegin(), children.tail.rend(), std::back_inserter(tail));
    if (tail.empty()) return;
    Child next = std::move(tail.back());
    tail.pop_back();
    children = run_child(runtime, next);
    add_results(ancestor, next.work);
  }
}

}  // namespace

void run_kernel(Runtime& runtime, const KernelLaunch& launch, Work& work) {
  run_descendants(runtime, work, run_grid(runtime, launch, work), 0);
}

}  // namespace cudalabs::sim
