#pragma once

#include "core/base/Question.h"

#include <stdexcept>
#include <string>

namespace vitrine {

/// Bad input or a failed operation, in words for the user. All text is UTF-8.
/// what() reads "subject: cause remedy", where cause and remedy are whole sentences.
class Error : public std::runtime_error {
public:
    enum class Code {
        Usage,        ///< A flag or setting is wrong. Commands exit with status 2.
        Photo,        ///< A photo cannot be read.
        Model,        ///< A checkpoint is broken or unsupported.
        ModelMissing, ///< A hub model has not been downloaded.
        Network,
        Read,  ///< Any other file cannot be read.
        Write, ///< A file cannot be written.
        Limit, ///< The input is past a stated limit.
    };

    Error(Code code, std::string subject, std::string cause, std::string remedy = {});
    /// Asks: the work cannot go on until each of these is answered. Its code is Code::Usage.
    Error(std::string subject, Questions questions);

    Code code() const { return m_code; }
    /// The code as it appears in JSON output.
    const char* codeName() const;
    /// The file, model or flag at fault. May be empty.
    const std::string& subject() const { return m_subject; }
    const std::string& cause() const { return m_cause; }
    const std::string& remedy() const { return m_remedy; }
    const Questions& questions() const { return m_questions; }

private:
    Code m_code;
    std::string m_subject;
    std::string m_cause;
    std::string m_remedy;
    Questions m_questions;
};

} // namespace vitrine
