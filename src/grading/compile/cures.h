/// @file
/// What to do about the compiler's messages that beginners meet. This table is the one place that
/// depends on their wording, and it only adds advice.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cudalabs {

/// The first three are lists with | between the items. One item of each must be there, if it has
/// any.
struct Cure {
  /// Where the mistake is. ptxas and nvlink print no line.
  enum class Place : std::uint8_t { AsPrinted, Use, SharedArray, Constant };

  std::string_view phrases = {};  ///< In the message, with " for every kind of quotation mark.
  std::string_view names = {};    ///< Whole identifiers in the message.
  std::string_view code = {};     ///< In the line that the compiler quotes.
  std::string_view advice;
  Place place = Place::AsPrinted;
  /// The kind of finding, if the compiler only warns of what is always a mistake.
  std::string_view finding = {};
};

/// Null if there is none.
const Cure* find_cure(const std::string& message, std::string_view quoted_code);

/// Whether `name` is in `text` as a whole identifier.
bool has_name(std::string_view text, std::string_view name);

}  // namespace cudalabs
