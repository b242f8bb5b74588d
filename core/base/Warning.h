#pragma once

#include <string>
#include <vector>

namespace vitrine {

/// Something that was left out or deserves a look, in words for the user. All text is UTF-8.
struct Warning {
    /// What it is about, for code that has to act on it.
    enum class Topic { Other, InputSize, Labels, FormerGuesses, BurnedInText };

    std::string subject; ///< The file or flag. May be empty.
    std::string cause;   ///< Whole sentences that are true in the window and on the command line: no flags.
    std::string remedy;  ///< How to change it. May be empty. With a topic other than Other, it may name a flag.
    Topic topic = Topic::Other;

    /// "subject: cause remedy"
    std::string text() const
    {
        return (subject.empty() ? "" : subject + ": ") + cause + (remedy.empty() ? "" : " " + remedy);
    }

    bool operator==(const Warning&) const = default;
};

using Warnings = std::vector<Warning>;

} // namespace vitrine
