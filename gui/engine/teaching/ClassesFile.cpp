#include "gui/engine/teaching/ClassesFile.h"

#include "gui/engine/models/ModelSource.h"
#include "gui/io/SafeFile.h"
#include "gui/io/hub/Hub.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QtEndian>

namespace vitrine {
namespace {

constexpr int classesVersion = 2;
constexpr const char* classesFormat = "vitrine-classes";

SettingList featureSettings()
{
    SettingList list = checkpointSettings();
    list.insert(list.end(), {setting::inputSize, setting::levels, setting::bands});
    return list;
}

QString floatsText(const float* values, qsizetype count)
{
    QByteArray bytes(count * qsizetype(sizeof(float)), Qt::Uninitialized);
    qToLittleEndian<float>(values, count, bytes.data());
    return QString::fromLatin1(bytes.toBase64());
}

class ClassesParser {
public:
    explicit ClassesParser(QString name) : m_name(std::move(name)) {}

    TaughtClasses parse(const QByteArray& bytes) const
    {
        const QJsonDocument file = QJsonDocument::fromJson(bytes);
        require(!file.isNull() || !bytes.contains(classesFormat), "it is cut short, or is not valid JSON");
        if (file["format"] != classesFormat)
            throw makeError(Error::Code::Read, m_name, "This is not a file of taught classes.",
                            "Choose one that “vitrine teach” or the window saved.");
        if (file["version"].toDouble() > classesVersion)
            throw makeError(Error::Code::Read, m_name, "These classes were saved by a newer version of Vitrine.",
                            "Update Vitrine, or teach them again.");
        require(file["version"] == 1 || file["version"] == classesVersion, "it has no version");

        const QJsonValue model = file["model"];
        TaughtClasses classes{
            model["fingerprint"].toString(),        model["title"].toString(),      model["name"].toString(),
            labels(file["labels"].toArray()),       head(file["layers"].toArray()), model["stem"].toString(),
            taughtWith(file["settings"].toObject())};
        static const QRegularExpression digits(R"(\A[0-9a-f]{16}\z)");
        require(digits.match(classes.fingerprint).hasMatch() &&
                    (classes.stem.isEmpty() || digits.match(classes.stem).hasMatch()) && isName(classes.modelTitle) &&
                    (classes.modelName.isEmpty() ||
                     (isName(classes.modelName) && (hub::isRepoId(classes.modelName) ||
                                                    hub::parseReference(classes.modelName) == classes.modelName))),
                "it does not name its model");
        require(classes.head.classes() == classes.labels.size(), "its head does not have one output a class");
        if (file["version"] ==
            1) { // It was taught when Vitrine guessed what a checkpoint or a deep picture did not say.
            classes.settings[setting::levels.flag] = "as-before";
            if (!isInCatalog(classes.modelName))
                classes.settings[setting::guessesAsBefore.flag] = "true";
        }
        return classes;
    }

private:
    static bool isName(const QString& text) { return !text.trimmed().isEmpty() && text.size() <= maxClassNameLength; }

    void require(bool holds, const QString& otherwise) const
    {
        if (!holds)
            throw makeError(Error::Code::Read, m_name, "This file of classes is damaged: " + otherwise + '.',
                            "Copy it again, or teach the classes again.");
    }

    QStringList labels(const QJsonArray& list) const
    {
        require(list.size() >= 2 && list.size() <= maxTaughtClasses,
                QString("it must have from 2 to %1 classes").arg(maxTaughtClasses));
        QStringList names;
        for (const QJsonValue entry : list)
            names << entry.toString();
        require(std::ranges::all_of(names, isName), "a class's name is missing or too long");
        return names;
    }

    TaughtSettings taughtWith(const QJsonObject& json) const
    {
        TaughtSettings known;
        for (const Setting& each : featureSettings())
            if (json.contains(each.flag))
                known[each.flag] = json[each.flag].toString();
        try {
            asTaught({}, known);
        } catch (const Error&) {
            require(false, "one of its settings is not understood");
        }
        return known;
    }

    Matrix floats(const QJsonValue& text, int rows, int columns) const
    {
        const auto bytes =
            QByteArray::fromBase64Encoding(text.toString().toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
        require(bytes && bytes.decoded.size() == qsizetype(sizeof(float)) * rows * columns,
                "a layer's numbers do not fill its size");
        Matrix values(rows, columns);
        qFromLittleEndian<float>(bytes.decoded.constData(), values.size(), values.data());
        // Far above any fitted weight, and far below what could overflow a logit.
        require((values.array().abs() <= 1e9F).all(), "a weight is not a number, or is absurdly large");
        return values;
    }

    TaughtHead head(const QJsonArray& layers) const
    {
        require(layers.size() == 1 || layers.size() == 2, "its head must have one layer or two");
        TaughtHead result;
        for (const QJsonValue layer : layers) {
            const int outputs = layer["outputs"].toInt();
            const int inputs = layer["inputs"].toInt();
            require(outputs >= 1 && outputs <= maxHiddenUnits && inputs >= 1 && inputs <= 65'536 &&
                        (result.layers.empty() || inputs == result.layers[0].weight.rows()),
                    "a layer has an impossible size");
            result.layers.push_back({floats(layer["weight"], outputs, inputs), floats(layer["bias"], 1, outputs)});
        }
        return result;
    }

    QString m_name;
};

void checkClassesSize(qint64 bytes, const QString& name)
{
    if (bytes > maxClassesBytes)
        throw makeError(Error::Code::Limit, name,
                        "These classes take " + sizeText(bytes) + ", and the limit is " + sizeText(maxClassesBytes) +
                            '.',
                        "Teach them with fewer hidden units.");
}

} // namespace

TaughtSettings taughtSettingsOf(const RunSpec& run)
{
    TaughtSettings values;
    for (const Setting& each : featureSettings())
        if (each == setting::inputSize || !each.isDefault({run}))
            values[each.flag] = each.get({run});
    return values;
}

RunSpec asTaught(const RunSpec& run, const TaughtSettings& settings)
{
    Scene scene{run};
    for (auto entry = settings.begin(); entry != settings.end(); ++entry)
        settingForFlag(entry.key()).set(scene, entry.value());
    return scene.run;
}

QByteArray classesBytes(const TaughtClasses& classes)
{
    QJsonArray layers;
    for (const auto& [weight, bias] : classes.head.layers)
        layers << QJsonObject{{"outputs", int(weight.rows())},
                              {"inputs", int(weight.cols())},
                              {"weight", floatsText(weight.data(), weight.size())},
                              {"bias", floatsText(bias.data(), bias.size())}};
    QJsonObject model{{"fingerprint", classes.fingerprint}, {"title", classes.modelTitle}, {"name", classes.modelName}};
    if (!classes.stem.isEmpty())
        model["stem"] = classes.stem;
    QJsonObject file{{"format", classesFormat},
                     {"version", classesVersion},
                     {"model", model},
                     {"labels", QJsonArray::fromStringList(classes.labels)},
                     {"layers", layers}};
    QJsonObject values;
    for (auto entry = classes.settings.begin(); entry != classes.settings.end(); ++entry)
        values[entry.key()] = entry.value();
    if (!values.isEmpty())
        file["settings"] = values;
    const QByteArray bytes = QJsonDocument(file).toJson();
    checkClassesSize(bytes.size(), {});
    return bytes;
}

TaughtClasses parseClasses(const QByteArray& bytes, const QString& name)
{
    checkClassesSize(bytes.size(), name);
    return ClassesParser(name).parse(bytes);
}

TaughtClasses readClasses(const QString& path)
{
    return parseClasses(readFile(path, maxClassesBytes), path);
}

} // namespace vitrine
