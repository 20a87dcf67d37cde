#include "gradebook/file_names.h"

#include <algorithm>

#include "system/encoding.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

bool is_lowercase_letter(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_ascii_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The runs of ASCII letters and the numbers in `name`, without capitals or leading zeros.
std::vector<std::string> words_of_name(const std::string& name) {
  std::vector<std::string> words;
  char previous = ' ';
  for (const char letter : lowercase(name)) {
    const auto is_same_kind = is_ascii_digit(letter) ? is_ascii_digit : is_lowercase_letter;
    if (is_same_kind(letter)) {
      if (!is_same_kind(previous)) words.emplace_back();
      if (words.back() == "0") words.back().clear();
      words.back() += letter;
    }
    previous = letter;
  }
  return words;
}

/// Whether some neighbouring `words`, run together, spell `wanted`.
bool spell_name(const std::vector<std::string>& words, const std::string& wanted) {
  const std::string letters = join(words_of_name(wanted), "");
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string run;
    for (std::size_t last = first; last < words.size(); ++last) {
      run += words[last];
      if (run == letters) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::string> archive_stem(const std::string& name) {
  for (const std::string_view ending : {".zip", ".7z", ".rar", ".tar", ".tar.gz", ".tgz"}) {
    if (lowercase(name).ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return std::nullopt;
}

bool is_cuda_file_name(const std::string& name) {
  return lowercase(name).ends_with(".cu") || lowercase(name).ends_with(".cu.txt");
}

bool is_named_after(const std::string& name, const Lab& lab) {
  const std::vector<std::string> words = words_of_name(name);
  return is_cuda_file_name(name) && (spell_name(words, lab.name) || spell_name(words, lab.id()));
}

bool is_named_as_practice(const std::string& name) {
  return spell_name(words_of_name(name), "practice");
}

bool is_litter(const std::string& name) {
  const std::string lowered = lowercase(name);
  return name.starts_with('.') || lowered == "__macosx" || lowered == "thumbs.db" ||
         lowered == "desktop.ini";
}

std::string readable_name(const std::string& name) {
  std::string text = decode_phrase(name);
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' '; }, '?');
  return text;
}

}  // namespace cudalabs::tool
