#pragma once

#include <QtGlobal>

#ifndef Q_OS_WIN
#include <algorithm>

#include <sys/resource.h>
#endif

namespace vitrine::test {

/// Lowers the process's file-size limit for as long as it lives.
class FileSizeLimit {
public:
    static constexpr const char* absent = "Windows has no file-size limit to stand for a full disk.";

#ifdef Q_OS_WIN
    explicit FileSizeLimit(quint64 /*bytes*/) {}
#else
    explicit FileSizeLimit(quint64 bytes)
    {
        getrlimit(RLIMIT_FSIZE, &m_previous);
        const rlimit lowered{std::min<rlim_t>(bytes, m_previous.rlim_max), m_previous.rlim_max};
        setrlimit(RLIMIT_FSIZE, &lowered);
    }
    ~FileSizeLimit()
    {
        setrlimit(RLIMIT_FSIZE, &m_previous);
    }
    Q_DISABLE_COPY_MOVE(FileSizeLimit)

private:
    rlimit m_previous{};
#endif
};

} // namespace vitrine::test
