#include "tests/support/Files.h"
#include "tests/support/Scenes.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QSet>

using namespace vitrine;
using namespace vitrine::test;

class SettingsTest : public QObject {
    Q_OBJECT

    static QStringList changedIn(const Scene& scene)
    {
        QStringList flags;
        for (const Setting& each : settings())
            if (!each.isDefault(scene))
                flags << each.flag;
        flags.sort();
        return flags;
    }

private slots:
    void everyFlagIsItsOwn()
    {
        for (const Setting& each : settings())
            QVERIFY2(settingForFlag(each.flag) == each && !each.help.isEmpty(), qPrintable(each.flag));
    }

    // A stored Scene leaves out what is at its default, so another default would change users' figures and lessons.
    void everyReleasedDefaultStays()
    {
        const QJsonObject released = QJsonDocument::fromJson(contents(fixture("scenes/defaults.json"))).object();
        QVERIFY(released.size() > 60);
        for (const QString& flag : released.keys())
            QCOMPARE(flag + '=' + settingForFlag(flag).get({}), flag + '=' + released[flag].toString());
        for (const Setting& each : settings())
            QVERIFY2(released.contains(each.flag), qPrintable("Add to scenes/defaults.json: " + each.flag));
    }

    void aScopeMovesItsSettingsAndNoOthers()
    {
        const Scene scene = sceneOf("labels=a.txt shuffle=1 layer=2-3 head=2 class=cat class-index=1 opacity=0.2 "
                                    "look=raw scratch=hide discard=0.5 title=Mine top=3");
        const auto copied = [&](Setting::Scope scope) {
            Scene other;
            copySettings(scope, scene, other);
            return changedIn(other).join(' ');
        };
        QCOMPARE(copied(Setting::Saved), "labels look model opacity top");
        QCOMPARE(copied(Setting::SharedByPages), "class class-index opacity");
        Scene reset = scene;
        resetSettings(Setting::ResetWithModel, reset);
        QCOMPARE(changedIn(reset).join(' '), "class discard look model opacity title top");
    }

    void eachOptionOfAPlainControlIsAValidValue()
    {
        int options = 0;
        for (const Setting& each : settings()) {
            const ControlSpec& control = each.control;
            if (control.kind != ControlSpec::Kind::Segments && control.kind != ControlSpec::Kind::Menu)
                continue;
            QVERIFY2(each.setNumber && control.options.size() > 1, qPrintable(each.flag));
            QSet<QString> texts;
            for (int i = 0; i < control.options.size(); ++i, ++options) {
                Scene chosen;
                each.setNumber(chosen, control.values.empty() ? i : control.values.at(i));
                Scene typed;
                each.set(typed, each.get(chosen));
                QVERIFY2(typed == chosen, qPrintable(each.flag));
                texts << each.get(chosen);
            }
            QCOMPARE(texts.size(), control.options.size());
        }
        QVERIFY(options > 10);
    }
};

VITRINE_TEST(SettingsTest)
#include "SettingsTest.moc"
