#include "core/text/Tokenizer.h"
#include "core/checkpoint/families/Family.h"
#include "tests/support/Runner.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

#include <algorithm>

using namespace vitrine;
using namespace vitrine::test;

class TokenizerTest : public QObject {
    Q_OBJECT

    static std::unique_ptr<Tokenizer> tokenizerIn(const std::string& folder, const std::string& family)
    {
        ModelShape shape{.family = family};
        giveFamilyTraits(shape);
        return loadTokenizer(folder, shape.tokenizer);
    }

    static std::unique_ptr<Tokenizer> tiny(const QString& name, const std::string& family)
    {
        return tokenizerIn(fixture("tokenizers/" + name).toStdString(), family);
    }

    static void addTokenizers()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("family");
        QTest::newRow("clip") << "clip"
                              << "CLIP";
        QTest::newRow("clip-older") << "clip-older"
                                    << "CLIP";
        QTest::newRow("siglip") << "siglip"
                                << "SigLIP";
        QTest::newRow("siglip2") << "siglip2"
                                 << "SigLIP 2";
    }

private slots:
    /// make_tokenizers.py writes the same kind of file for real vocabularies.
    void idsAreThoseOfTransformers()
    {
        QFile file(qEnvironmentVariable("VITRINE_TOKENIZERS", fixture("tokenizers/expected.json")));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QJsonDocument expected = QJsonDocument::fromJson(file.readAll());
        const QJsonArray texts = expected["texts"].toArray();
        QVERIFY(texts.size() >= 200 && expected["tokenizers"].toArray().size() >= 3);

        QStringList differing;
        for (const QJsonValue entry : expected["tokenizers"].toArray()) {
            const auto tokenizer = tokenizerIn(QFileInfo(file).dir().filePath(entry["folder"].toString()).toStdString(),
                                               entry["family"].toString().toStdString());
            for (int i = 0; i < texts.size(); ++i) {
                const QJsonArray theirs = entry["ids"][i].toArray();
                QJsonArray ours;
                for (const int id : tokenizer->tokenize(texts[i].toString().toStdString(), int(theirs.size())).ids)
                    ours << id;
                if (ours != theirs)
                    differing << entry["family"].toString() + " text " + QString::number(i);
            }
        }
        QVERIFY2(differing.isEmpty(), qPrintable(QString::number(differing.size()) + ": " + differing.join(", ")));
    }

    void piecesSpellTheTextAndACutSaysWhere_data() { addTokenizers(); }

    void piecesSpellTheTextAndACutSaysWhere()
    {
        QFETCH(QString, name);
        QFETCH(QString, family);
        const auto tokenizer = tiny(name, family.toStdString());
        const std::string text = "This is a photo of an astronaut";
        const TokenizedText whole = tokenizer->tokenize(text, 64);
        const auto spelled = [&](std::size_t end) {
            std::string joined;
            for (std::size_t i = family == "CLIP" ? 1 : 0; i < end; ++i)
                joined += whole.pieces[i];
            return joined;
        };
        QVERIFY(!whole.kept && !whole.hasUnknown);
        const std::size_t count = whole.pieces.size();
        QCOMPARE(QString::fromStdString(spelled(count - 1)).trimmed(), "this is a photo of an astronaut");

        QVERIFY(!tokenizer->tokenize(text, int(count)).kept);
        const TokenizedText cut = tokenizer->tokenize(text, int(count) - 1);
        QCOMPARE(cut.kept.value_or(""), spelled(count - 2));
        QCOMPARE(cut.ids.back(), whole.ids[count - 1]);
        VERIFY_REFUSED(tokenizer->tokenize(std::string(maximumTextBytes + 1, 'a'), 64), "longer");
    }

    void charactersOutsideTheVocabularyAreBytesOrUnknown()
    {
        QVERIFY(tiny("siglip", "SigLIP")->tokenize("猫", 8).hasUnknown);
        const TokenizedText bytes = tiny("siglip2", "SigLIP 2")->tokenize("猫", 8);
        QVERIFY(!bytes.hasUnknown);
        QCOMPARE(bytes.pieces, (std::vector<std::string>{"<0xE7>", "<0x8C>", "<0xAB>", "<eos>"}));
    }

    void aMarkersNameIsText()
    {
        const TokenizedText text = tiny("clip", "CLIP")->tokenize("a <|endoftext|> cat", 64);
        QCOMPARE(std::ranges::count(text.pieces, "<|endoftext|>"), 1);
    }

    void missingAndBrokenFilesAreNamed_data() { addTokenizers(); }

    void missingAndBrokenFilesAreNamed()
    {
        QFETCH(QString, name);
        QFETCH(QString, family);
        const QDir original(fixture("tokenizers/" + name));
        for (const QString& spoiled : original.entryList(QDir::Files)) {
            const QTemporaryDir folder;
            for (const QString& each : original.entryList(QDir::Files))
                if (each != spoiled)
                    QFile::copy(original.filePath(each), folder.filePath(each));
            VERIFY_REFUSED(tokenizerIn(folder.path().toStdString(), family.toStdString()), spoiled);

            QFile file(folder.filePath(spoiled));
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write("<html>Not found</html>") > 0 && file.flush());
            VERIFY_REFUSED(tokenizerIn(folder.path().toStdString(), family.toStdString()), spoiled);
        }
    }
};

VITRINE_TEST(TokenizerTest)
#include "TokenizerTest.moc"
