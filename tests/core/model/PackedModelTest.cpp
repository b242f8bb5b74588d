#include "core/model/PackedModel.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/model/Trace.h"
#include "tests/core/checkpoint/Expected.h"

#include <QDir>

using namespace vitrine;
using namespace vitrine::test;

class PackedModelTest : public QObject {
    Q_OBJECT

    static Model fixtureModel(const QString& name) { return loadModel(fixture("models/" + name).toStdString()); }

private slots:
    void everyFamilyKeepsItsLibrarysAttention_data()
    {
        QTest::addColumn<QString>("name");
        for (const QFileInfo& file : QDir(fixture("models/expected")).entryInfoList(QDir::Files))
            if (QFile::exists(fixture("models/" + file.completeBaseName() + "/config.json")))
                QTest::newRow(qPrintable(file.completeBaseName())) << file.completeBaseName();
    }

    /// Rounding moves these tiny models' numbers by up to a percent, and a lost field by far more.
    void everyFamilyKeepsItsLibrarysAttention()
    {
        QFETCH(QString, name);
        const Model whole = fixtureModel(name);
        const std::string bytes = packModel(whole);
        const Model model = unpackModel(bytes);
        QVERIFY(packModel(model) == bytes);
        const Trace trace(model, fixtureInput(model));
        const int layer = trace.layers() - 1;
        const Matrix expected = Expected::forModel(name).matrix("attention", {layer, 1});
        VERIFY_WITHIN(largestGap(trace.attentionRow({layer, 1}, 2), expected.row(2)), 0.02 * expected.maxCoeff());
        const Vector logits = Trace(whole, fixtureInput(whole)).output().logits;
        QCOMPARE(trace.output().logits.size(), logits.size());
        QVERIFY((trace.output().logits - logits).norm() <= 0.02 * logits.norm());
    }

    void weightsAreRoundedToHalfPrecisionUnlessTooLarge()
    {
        Model whole = fixtureModel("vit");
        whole.embedding.prefixPositions(0, 0) = 1e6;
        const Model model = unpackModel(packModel(whole));
        QVERIFY(model.embedding.prefixPositions == whole.embedding.prefixPositions);
        // Half precision has 11 significant bits, and no step below 2^-24.
        const auto rounded = [](float value) {
            const int step = std::max(std::ilogb(value) - 10, -24);
            return std::ldexp(std::nearbyint(std::ldexp(value, -step)), step);
        };
        QVERIFY(model.readout.head->weight() == Matrix(whole.readout.head->weight().unaryExpr(rounded)));
    }

    void bytesThatAreCutShortAreRefused()
    {
        const std::string bytes = packModel(fixtureModel("vit"));
        for (std::size_t size = 0; size < bytes.size(); size += 1 + size / 3)
            VERIFY_REFUSED(unpackModel(bytes.substr(0, size)), "cut short");
    }
};

VITRINE_TEST(PackedModelTest)
#include "PackedModelTest.moc"
