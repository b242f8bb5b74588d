#include "core/base/Error.h"

namespace vitrine {
namespace {

std::string textsOf(const Questions& questions)
{
    std::string texts;
    for (const Question& question : questions)
        texts.append(texts.empty() ? "" : " ").append(question.text);
    return texts;
}

std::string requestFor(const Questions& questions)
{
    std::string request = "Give";
    std::vector<std::string> flags;
    for (const Question& question : questions) {
        if (flags.empty() || flags.back() != question.flag) // A repeatable flag may answer several.
            flags.push_back(question.flag);
    }
    for (const std::string& flag : flags)
        request.append(&flag == flags.data() ? " --" : &flag == &flags.back() ? " and --" : ", --").append(flag);
    return request + '.';
}

} // namespace

Error::Error(Code code, std::string subject, std::string cause, std::string remedy)
    : std::runtime_error((subject.empty() ? "" : subject + ": ") + cause + (remedy.empty() ? "" : " " + remedy)),
      m_code(code), m_subject(std::move(subject)), m_cause(std::move(cause)), m_remedy(std::move(remedy))
{
}

Error::Error(std::string subject, Questions questions)
    : Error(Code::Usage, std::move(subject), textsOf(questions), requestFor(questions))
{
    m_questions = std::move(questions);
}

const char* Error::codeName() const
{
    switch (m_code) {
    case Code::Usage: return "usage";
    case Code::Photo: return "photo";
    case Code::Model: return "model";
    case Code::ModelMissing: return "model_missing";
    case Code::Network: return "network";
    case Code::Read: return "read";
    case Code::Write: return "write";
    case Code::Limit: break;
    }
    return "limit";
}

} // namespace vitrine
