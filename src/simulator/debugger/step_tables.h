// Describes a stop for the page. Most of a stop is the same as in others, so it is made of numbers
// that refer to tables, which all the blocks of a launch share. docs/trace.md has the format.
#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "debugger/variables/value_words.h"

namespace cudalabs::sim {

class StepTables {
 public:
  StepTables(Stepper& stepper, ValueReader& reader, ValueWords& words)
      : stepper_(stepper), reader_(reader), words_(words) {}

  Json describe(const Stop& stop);

  // About how many bytes the descriptions and the tables have taken.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  void add_to(Json& launch);

 private:
  struct Place {
    std::size_t number = 0;
    std::vector<std::pair<std::size_t, Path>> rows;  // each with its number
  };

  const Place& place_of(const Stop& stop);
  std::size_t row_number(const Path& scalar, const Path& variable, bool is_last_shown);
  std::size_t stack_number(const Stop& stop);
  std::size_t values_number(std::size_t row, const Path& path, const Stop& stop);
  std::size_t add(std::vector<Json>& table, const Json& item);

  Stepper& stepper_;
  ValueReader& reader_;
  ValueWords& words_;
  std::size_t bytes_ = 0;

  std::map<std::pair<const Scope*, int>, Place> known_places_;  // by scope and line
  std::map<std::pair<const SourceVariable*, std::string>, std::size_t> known_rows_;
  std::map<std::vector<const void*>, std::size_t> known_stacks_;
  std::unordered_map<std::string, std::size_t> known_values_;  // by the row and the bits
  std::vector<std::pair<Values, std::size_t>> latest_values_;  // of each row

  std::vector<Json> places_;
  std::vector<Json> rows_;
  std::vector<Json> stacks_;
  std::vector<Json> values_;
};

}  // namespace cudalabs::sim
