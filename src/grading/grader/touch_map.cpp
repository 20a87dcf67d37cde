#include "grader/touch_map.h"

#include <algorithm>
#include <iterator>
#include <optional>

#include "text/concat.h"

namespace grading::practice {
namespace {

constexpr std::size_t kLongestThreadList = 5;

using ThreadsByElement = std::map<long, std::set<int>>;

ThreadsByElement threads_by_element(const TouchMap& touches, std::size_t array, Use use,
                                    std::optional<int> block) {
  ThreadsByElement threads;
  for (const ElementTouch& touch : touches) {
    if (touch.array != array || touch.use != use || (block && touch.block != *block)) continue;
    threads[touch.index].insert(touch.thread);
  }
  return threads;
}

int first_block_that_differs(const TouchMap& yours, const TouchMap& should, std::size_t array) {
  std::vector<ElementTouch> differences;
  std::ranges::set_symmetric_difference(yours, should, std::back_inserter(differences));
  const auto found = std::ranges::find(differences, array, &ElementTouch::array);
  return found == differences.end() ? 0 : found->block;
}

std::string title_for(Use use, const DrawnArray& array, std::optional<int> block) {
  std::string verb = use == Use::Read ? "reads" : "writes";
  if (use == Use::Atomic) verb = "atomically updates";
  const std::string place = block ? concat(" (shared memory of block ", *block, ")") : "";
  return concat("Which thread ", verb, " each element of ", array.name, place);
}

void fill_cells(ElementTable& table, const ThreadsByElement& yours,
                const ThreadsByElement& should) {
  for (const auto& [index, threads] : yours) {
    table.yours[index] = name_threads(threads);
    if (!should.contains(index) || should.at(index) != threads) table.differences.insert(index);
  }
  for (const auto& [index, threads] : should) {
    table.should[index] = name_threads(threads);
    if (!yours.contains(index)) table.differences.insert(index);
  }
}

}  // namespace

std::string name_threads(const std::set<int>& threads) {
  const int first = *threads.begin();
  const int last = *threads.rbegin();
  if (threads.size() > 2 && last - first + 1 == std::ssize(threads)) {
    return concat(first, "-", last);
  }
  std::string list;
  for (const int thread : threads) {
    list += concat(list.empty() ? "" : ",", thread);
  }
  return list.size() <= kLongestThreadList ? list : concat(first, "+", threads.size() - 1);
}

std::vector<ElementTable> tables_of_touches(const std::vector<DrawnArray>& arrays,
                                            const TouchMap& yours, const TouchMap& should) {
  std::vector<ElementTable> tables;
  for (std::size_t array = 0; array < arrays.size(); ++array) {
    std::optional<int> block;
    if (arrays[array].is_shared) block = first_block_that_differs(yours, should, array);
    for (const Use use : {Use::Write, Use::Atomic, Use::Read}) {
      ElementTable table = {title_for(use, arrays[array], block), arrays[array].shape};
      fill_cells(table, threads_by_element(yours, array, use, block),
                 threads_by_element(should, array, use, block));
      if (!table.yours.empty() || !table.should.empty()) tables.push_back(table);
    }
  }
  return tables;
}

}  // namespace grading::practice
