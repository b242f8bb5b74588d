#pragma once

#include <string>
#include <vector>

namespace vitrine {

/// Something that a file cannot say, and that changes a number. All text is UTF-8.
struct Question {
    std::string flag;                 ///< The setting that answers it, without dashes.
    std::string text;                 ///< Whole sentences that are true in the window and on the command line.
    std::string likeliest;            ///< A value for the flag. Empty for a switch.
    std::vector<std::string> choices; ///< Every value that fits the file, or none where any value does.
};

using Questions = std::vector<Question>;

} // namespace vitrine
