#include "gui/commands/Console.h"

#include "gui/commands/Interruption.h"
#include "gui/commands/Process.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <iostream>
#include <map>
#include <set>

namespace vitrine {

namespace {

struct WarningLog {
    QJsonArray all;
    std::set<std::string> texts;
    std::map<std::string, int> repeats; ///< Warnings are counted by their cause.
};

WarningLog& warningLog()
{
    static WarningLog log;
    return log;
}

} // namespace

void printLine(const QString& line)
{
    std::cout << line.toStdString() << std::endl;
}

void printJson(QJsonObject object)
{
    object["schema"] = 1;
    object["warnings"] = warningLog().all;
    printLine(QString::fromUtf8(QJsonDocument(object).toJson()).trimmed());
}

void printError(const Error& error)
{
    std::cerr << "vitrine: " << error.what() << '\n';
}

void printNote(const QString& note)
{
    if (!note.isEmpty())
        std::cerr << "vitrine: " << note.toStdString() << '\n';
}

void printWarnings(const Warnings& warnings)
{
    WarningLog& log = warningLog();
    for (const Warning& warning : warnings) {
        if (!log.texts.insert(warning.subject + warning.cause).second)
            continue;
        log.all << QJsonObject{{"subject", QString::fromStdString(warning.subject)},
                               {"message", QString::fromStdString(warning.text())}};
        if (const auto [entry, isFirst] = log.repeats.emplace(warning.cause, 0); !isFirst)
            ++entry->second;
        else // In a terminal, it first clears any progress line.
            std::cerr << (hasTerminal() ? "\r\033[K" : "") << "vitrine: warning: " << warning.text() << '\n';
    }
}

void printRepeatedWarnings()
{
    for (const auto& [cause, count] : warningLog().repeats)
        if (count > 0)
            std::cerr << "vitrine: warning: " << count << (count == 1 ? " more file: " : " more files: ") << cause
                      << '\n';
}

ProgressLine::ProgressLine(QString label, Unit unit) : m_label(std::move(label)), m_unit(unit)
{
    m_clock.start();
}

void ProgressLine::show(qint64 done, qint64 total)
{
    if (m_clock.elapsed() < m_nextUpdate)
        return;
    const bool terminal = hasTerminal();
    m_nextUpdate = m_clock.elapsed() + (terminal ? 100 : 5000);
    const qint64 divisor = m_unit == Unit::Bytes ? 1'000'000 : 1;
    clear();
    std::cerr << m_label.toStdString() << ": ";
    if (m_unit == Unit::Share)
        std::cerr << 100 * done / total << '%';
    else
        std::cerr << done / divisor << " of " << total / divisor << (m_unit == Unit::Bytes ? " MB" : "");
    std::cerr << (terminal ? "" : "\n");
    m_isShown = terminal;
}

void ProgressLine::clear()
{
    if (std::exchange(m_isShown, false))
        std::cerr << "\r\033[K";
}

Progress ProgressLine::progress()
{
    return {Interruption::token(), [this](qint64 done, qint64 total) { show(done, total); }};
}

int runFeatures(const QString& label, Cache& cache, const LoadedModel& model, const RunSpec& spec,
                const QStringList& photos, const std::function<void(int, const FeatureStore::Record&)>& use)
{
    ProgressLine progress(label);
    CacheAccess access(cache, progress.progress());
    int status = 0;
    const auto failed = [&](const Error& error) {
        progress.clear();
        printError(error);
        status = 1;
    };
    forEachFeatures(access, model, spec, photos, failed, use);
    progress.clear();
    printWarnings(access.warnings());
    return status;
}

int runBatch(ProgressLine& progress, PhotoBatch batch, const std::function<void(int, const QImage&)>& work)
{
    batch.progress = progress.progress();
    batch.warned = printWarnings;
    batch.failed = [&progress, failed = batch.failed](int index, const Error& error) {
        progress.clear();
        printError(error);
        if (failed)
            failed(index, error);
    };
    const int failures = forEachPhoto(batch, work);
    progress.clear();
    return failures > 0 ? 1 : 0;
}

} // namespace vitrine
