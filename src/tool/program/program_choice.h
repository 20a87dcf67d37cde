/// @file
/// Finds the program that a user wants built.
#pragma once

#include <string>
#include <vector>

#include "course/lab_choice.h"
#include "grading/program/program.h"

namespace cudalabs::tool {

/// Whether nvcc would compile a file of this name.
bool is_source_name(const fs::path& file);

/// The program that `words` name: either one lab, for its demonstration, or source files.
Program identify_program(const Checkout& checkout, const std::vector<std::string>& words,
                         const AnswerChoice& answer);

/// If the program is the demonstration of a lab that has a small input, makes it run on that.
void prefer_small_input(const Checkout& checkout, Program& program);

}  // namespace cudalabs::tool
