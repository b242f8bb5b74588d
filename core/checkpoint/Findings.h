#pragma once

#include "core/base/Question.h"
#include "core/base/Warning.h"

#include <algorithm>

namespace vitrine {

/// What the user has to be told or asked about a checkpoint. Reading goes on after a question, with a stand-in for
/// its answer, so that all of them are asked at once.
struct Findings {
    Warnings warnings;
    Questions questions;

    /// Each flag is asked for once.
    void ask(Question question)
    {
        if (std::ranges::count(questions, question.flag, &Question::flag) == 0)
            questions.push_back(std::move(question));
    }
};

} // namespace vitrine
