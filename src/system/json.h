/// @file
/// The one reader and writer of JSON. It is our own because the simulator and grading must build
/// with no library but the standard one.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace cudalabs {

/// A JSON value. An object keeps its members in the order in which they were set.
class Json {
 public:
  enum class Kind : std::uint8_t { Null, Boolean, Number, String, Array, Object, Packed };

  Json() = default;
  Json(bool value) : kind_(Kind::Boolean), text_(value ? "true" : "false") {}
  Json(double value);
  Json(std::string value) : kind_(Kind::String), text_(std::move(value)) {}
  Json(std::string_view value) : Json(std::string(value)) {}
  Json(const char* value) : Json(std::string(value)) {}
  template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer>>>
  Json(Integer value) : kind_(Kind::Number), text_(std::to_string(value)) {}

  static Json array(std::vector<Json> items = {});
  static Json object(std::initializer_list<std::pair<std::string_view, Json>> members = {});

  /// Nothing, unless all of `text` is one JSON value.
  static std::optional<Json> parse(std::string_view text);

  /// Adds an item to an array.
  Json& add(Json item);
  /// Adds a member to an object, or replaces it.
  Json& set(std::string_view key, Json value);

  [[nodiscard]] Kind kind() const { return kind_; }
  /// The member of this name. It is null if there is none, or if this is no object.
  [[nodiscard]] const Json& operator[](std::string_view key) const;
  /// The items of an array, or the values of an object.
  [[nodiscard]] const std::vector<Json>& items() const { return items_; }

  /// The names of an object's members, in the order of items().
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }

  /// Each of these gives false, 0 or "" for a value of another kind.
  [[nodiscard]] bool is_true() const { return kind_ == Kind::Boolean && text_ == "true"; }
  [[nodiscard]] double number() const;
  [[nodiscard]] std::string string() const { return kind_ == Kind::String ? text_ : ""; }

  /// The value as text, always in valid UTF-8. The outermost `levels_in_lines` levels have a line
  /// for each item, and the deeper ones are written without spaces.
  [[nodiscard]] std::string write(int levels_in_lines = 0) const;

  /// A stand-in that writes what write() gives here, and can no longer be read or changed. It takes
  /// a fraction of the memory, which matters for the items of a long array.
  [[nodiscard]] Json packed(int levels_in_lines = 0) const;

 private:
  friend class JsonReader;

  void write_to(std::string& out, int levels_in_lines, const std::string& indent) const;

  Kind kind_ = Kind::Null;
  std::string text_ = "null";  // A string's content, or else a value as it is written.
  std::vector<Json> items_;
  std::vector<std::string> keys_;  // For an object, one for each of `items_`.
};

}  // namespace cudalabs
