#pragma once

#include <string>
#include <vector>

namespace vitrine {

/// Something that was left out or deserves a look, in words for the user. All text is UTF-8.
struct Warning {
    /// Code acts on this, and never on the wording. Settings store the numbers, so a new code goes at the end.
    enum class Code {
        Other,
        InputSize,
        Labels,
        FormerGuesses,
        BurnedInText,
        ConfigUnused,
        ConfigOverruled,
        HeadsOverruled,
        NoHead,
        StudentLeftOut,
        TensorsLeftOut
    };

    std::string subject; ///< The file or flag. May be empty.
    std::string cause;   ///< Whole sentences that are true in the window and on the command line: no flags.
    std::string remedy;  ///< How to change it. May be empty. It may name a flag where isAboutSetting().
    Code code = Code::Other;

    /// Whether one of the model's settings would end it.
    bool isAboutSetting() const
    {
        return code == Code::InputSize || code == Code::Labels || code == Code::FormerGuesses;
    }

    /// "subject: cause remedy"
    std::string text() const
    {
        return (subject.empty() ? "" : subject + ": ") + cause + (remedy.empty() ? "" : " " + remedy);
    }

    bool operator==(const Warning&) const = default;
};

using Warnings = std::vector<Warning>;

} // namespace vitrine
