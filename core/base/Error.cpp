#include "core/base/Error.h"

namespace vitrine {

Error::Error(Code code, std::string subject, std::string cause, std::string remedy)
    : std::runtime_error((subject.empty() ? "" : subject + ": ") + cause + (remedy.empty() ? "" : " " + remedy)),
      m_code(code), m_subject(std::move(subject)), m_cause(std::move(cause)), m_remedy(std::move(remedy))
{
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
