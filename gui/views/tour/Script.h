#pragma once

#include "gui/views/Selection.h"

#include <QHash>
#include <QJsonObject>

#include <map>

namespace vitrine::tour {

/// K, the numbers in one patch. A one-channel model is given three equal planes, of which the tour shows one.
int patchLength(const Model& model);

/// One step's words from resources/tour/steps.json, as they apply to one run.
class Script {
public:
    Script(const QString& step, const Run& run, const Selection& at);

    /// Gives "<name>" a meaning.
    void define(const QString& name, const QString& value) { m_values[name] = value; }

    /// The entry's sentences that hold for this model. A line break starts a paragraph.
    QString operator[](const QString& key) const { return marked(key).remove("**"); }
    /// Returns the text with each term that it defines written as **term**.
    QString marked(const QString& key) const { return resolve(m_step[key]); }
    QString ofColumn(int column, const QString& key) const { return resolve(m_step["columns"][column][key]); }

private:
    QString resolve(const QJsonValue& entry) const;

    std::map<QString, bool> m_holds;
    const QJsonObject m_step;
    QHash<QString, QString> m_values;
};

} // namespace vitrine::tour
