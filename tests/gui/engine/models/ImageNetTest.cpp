#include "gui/engine/models/Labels.h"
#include "tests/support/Runner.h"

using namespace vitrine;

class ImageNetTest : public QObject {
    Q_OBJECT

private slots:
    void cutsOnlyImageNetsSynonyms()
    {
        QCOMPARE(chooseLabels({"Pepper, bell healthy", "tabby, tabby cat", "organism, being", "cat, dog"}, {}).brief,
                 QStringList({"Pepper, bell healthy", "tabby", "organism", "cat, dog"}));
    }

    // Class 8608 and the last one, from timm's lists.
    void namesTimmsLargeHeads_data()
    {
        QTest::addColumn<int>("classes");
        QTest::addColumn<QString>("middle");
        QTest::addColumn<QString>("last");
        QTest::newRow("21k_goog") << 21843 << "mock-up"
                                  << "knothole";
        QTest::newRow("22k") << 21841 << "mock-up"
                             << "knothole";
        QTest::newRow("22k_ms") << 21842 << "live axle, driving axle"
                                << "knothole";
        QTest::newRow("12k") << 11821 << "dude ranch"
                             << "knothole";
        QTest::newRow("21k_miil") << 11221 << "beekeeper, apiarist, apiculturist"
                                  << "knothole";
    }
    void namesTimmsLargeHeads()
    {
        QFETCH(int, classes);
        QFETCH(QString, middle);
        QFETCH(QString, last);
        const Labels labels = chooseLabels(std::vector<std::string>(classes), {});
        QCOMPARE(labels.full.size(), classes);
        QCOMPARE(labels.full[8608], middle);
        QCOMPARE(labels.full.last(), last);
        QVERIFY(!labels.brief.join('|').contains(", "));
    }

    void numbersOtherHeads() { QCOMPARE(chooseLabels(std::vector<std::string>(12'000), {}).brief[8608], "class 8608"); }
};

VITRINE_TEST(ImageNetTest)
#include "ImageNetTest.moc"
