#pragma once

#include "gui/engine/models/Run.h"
#include "gui/export/web/Attachments.h"

#include <QJsonArray>
#include <QJsonObject>

namespace vitrine {

/// What the queries and keys of a run of that many tokens add to a page.
qint64 storedRunBytes(const ModelShape& shape, int tokens);

QJsonArray jsonList(const auto& values)
{
    QJsonArray list;
    for (const auto& value : values)
        list << value;
    return list;
}

/// Returns what all of the model's runs at this input size share: `Layout` in gui/browser/page.d.ts.
QJsonObject storeLayout(const Run& run);
/// All that the viewer needs to compute the run's attention and to draw it: `Run` in gui/browser/page.d.ts.
QJsonObject storeRun(const Run& run, CacheAccess& access, Attachments& attachments);

} // namespace vitrine
