#pragma once

#include "core/base/Error.h"

#include <QTest>

#include <optional>

namespace vitrine::test {

bool registerTest(const char* name, QObject* (*create)()) noexcept;

/// The path of a file under tests/fixtures.
QString fixture(const QString& name);

inline constexpr auto noLinks = "Only an administrator may make a symbolic link on Windows.";

/// What `work` threw, or nothing.
template <typename Work>
std::optional<Error> errorOf(Work&& work)
{
    try {
        work();
    } catch (const Error& error) {
        return error;
    }
    return std::nullopt;
}

} // namespace vitrine::test

/// Makes a Qt Test class runnable as `PROGRAM ClassName [Qt Test arguments]`.
#define VITRINE_TEST(Class)                                                                                            \
    static const bool registered##Class = vitrine::test::registerTest(#Class, []() -> QObject* { return new (Class); });

/// Skips the rest of a test that needs something which Windows lacks.
#ifdef Q_OS_WIN
#define SKIP_ON_WINDOWS(reason) QSKIP(reason)
#else
#define SKIP_ON_WINDOWS(reason) static_cast<void>(0)
#endif

/// Verifies that `expression` throws an Error whose message contains `words`.
#define VERIFY_REFUSED(expression, words)                                                                              \
    do {                                                                                                               \
        const auto refusal = vitrine::test::errorOf([&] { expression; });                                              \
        QVERIFY2(refusal, "no Error was thrown");                                                                      \
        QVERIFY2(QString::fromUtf8(refusal->what()).contains(words), refusal->what());                                 \
    } while (false)
