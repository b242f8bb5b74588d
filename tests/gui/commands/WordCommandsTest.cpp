#include "core/checkpoint/formats/SafetensorsHeader.h"
#include "gui/io/SafeFile.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/support/Scenes.h"

#include <QJsonArray>
#include <QJsonObject>

#include <cmath>

using namespace vitrine;
using namespace vitrine::test;

/// CLIP and SigLIP on the command line. In each line, $W is such a model.
class WordCommandsTest : public QObject {
    Q_OBJECT

    CommandShell::Outcome run(const QString& line, const QString& model = "siglip") const
    {
        return m_shell.shell("W='" + fixture("models/" + model) + "'; " + line);
    }

    /// By class index.
    static QJsonArray valuesOfKey(const CommandShell::Outcome& outcome, const QString& key)
    {
        QMap<int, QJsonValue> values;
        for (const QJsonValue each : outcome.json()["results"][0]["predictions"].toArray())
            values[each["index"].toInt()] = each[key];
        QJsonArray ordered;
        for (const QJsonValue& value : values)
            ordered << value;
        return ordered;
    }

    CommandShell m_shell;

private slots:
    void logitsAreThoseOfTransformers()
    {
        const QJsonDocument expected = QJsonDocument::fromJson(contents(fixture("tokenizers/logits.json")));
        QString flags = " --prompt '" + expected["prompt"].toString() + "'";
        for (const QJsonValue word : expected["words"].toArray())
            flags += " --word '" + word.toString() + "'";
        for (const char* model : {"clip", "siglip"}) {
            const auto outcome = run("vitrine classify $P --model $W --json" + flags, model);
            QCOMPARE(valuesOfKey(outcome, "label"), expected["words"].toArray());
            const QJsonArray logits = valuesOfKey(outcome, "logit");
            for (int i = 0; i < logits.size(); ++i)
                QVERIFY2(std::abs(logits[i].toDouble() - expected[model][i].toDouble(1e9)) < 2e-4, model);
        }
    }

    void repeatedPromptsAreAnEnsemble()
    {
        const QJsonValue expected = QJsonDocument::fromJson(contents(fixture("tokenizers/logits.json")))["ensemble"];
        const QJsonArray logits =
            valuesOfKey(run("vitrine classify $P --model $W --json --prompt 'A photo of {}.' --prompt 'THE {}' "
                            "--word 'a cat' --word 'Café 42' --word 'the flag'",
                            "clip"),
                        "logit");
        QCOMPARE(logits.size(), 3);
        for (int i = 0; i < 3; ++i)
            VERIFY_WITHIN(std::abs(logits[i].toDouble() - expected[i].toDouble(1e9)), 2e-4);
    }

    void anAdaptersOwnTokenizerIsUsed()
    {
        // The adapter's matrices are zeros, so that it changes nothing else.
        const QString name = "base_model.model.visual_projection.lora_";
        const Matrix projection =
            Expected(fixture("models/clip/model.safetensors").toStdU16String()).matrix("visual_projection.weight");
        const std::vector<TensorShape> tensors{{name.toStdString() + "A.weight", {1, projection.cols()}},
                                               {name.toStdString() + "B.weight", {projection.rows(), 1}}};
        run("cp -r $W untold; mkdir tuned; mv untold/tokenizer.json tuned", "clip");
        writeFile(m_shell.inFolder("tuned/adapter_model.safetensors"),
                  QByteArray::fromStdString(safetensorsHeader(tensors, {})) +
                      QByteArray(4 * (projection.rows() + projection.cols()), '\0'));
        writeFile(m_shell.inFolder("tuned/adapter_config.json"),
                  R"({"peft_type": "LORA", "r": 1, "lora_alpha": 1, "base_model_name_or_path": "untold"})");
        const QString line = "vitrine classify $P --json --word cat --word dog --model ";
        const auto tuned = run(line + "tuned");
        QVERIFY2(tuned.status == 0, qPrintable(tuned.err));
        QCOMPARE(valuesOfKey(tuned, "logit"), valuesOfKey(run(line + "$W", "clip"), "logit"));
    }

    void aFileOfAnyFormGivesTheSameWords_data()
    {
        QTest::addColumn<QString>("text");
        QTest::newRow("lines") << "cat\\ncup, large\\ndog";
        QTest::newRow("from Windows") << "\\357\\273\\277cat\\r\\n\\r\\ncup, large\\r\\ndog\\r\\n";
        QTest::newRow("heading") << "# mine\\nlabel\\ncat\\ncup, large\\ndog";
        QTest::newRow("table") << "id;name\\n0;cat\\n1;cup, large\\n2;dog";
        QTest::newRow("one line") << "cat, \"cup, large\", dog";
        QTest::newRow("JSON") << "[\"cat\", \"cup, large\", \"dog\"]";
    }

    void aFileOfAnyFormGivesTheSameWords()
    {
        QFETCH(QString, text);
        const auto outcome = run("printf '" + text + "' > w.txt; vitrine classify $P --model $W --labels w.txt --json");
        QCOMPARE(valuesOfKey(outcome, "label"), (QJsonArray{"cat", "cup, large", "dog"}));
    }

    void badInputIsExplained_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const auto add = [](const char* name, const QString& line, int status, const QString& message) {
            QTest::newRow(name) << line << status << message;
        };
        const QString classify = "vitrine classify $P --model $W ";
        const QString draw = "vitrine export $P -o a.png ";
        const QString bare = "rm -rf bare; cp -r $W bare; rm bare/spiece.model; ";
        add("no words", classify, 1, "--word");
        add("no words in a figure", draw + "--model $W", 0, "No words were given");
        add("empty", classify + "--word ''", 2, "is empty");
        add("blank", classify + "--word cat --word ' '", 2, "is empty");
        add("repeated", classify + "--word cat --word ' Cat'", 2, "already");
        add("same tokens", classify + "--word cat --word 'cat!'", 0, "same tokens");
        add("unknown", classify + "--word cat --word 猫", 0, "vocabulary");
        add("cut", classify + "--prompt {} --word '" + QString("cat ").repeated(40) + "'", 0, "cut after “…cat cat");
        add("cut off", classify + "--word dog --prompt '" + QString("cat ").repeated(40) + "{}'", 2,
            "would not read “dog”");
        add("too long", classify + "--word " + QString(1001, 'a'), 1, "1,000 characters");
        add("no place", classify + "--word cat --prompt 'a photo'", 2, "needs one {}");
        add("empty file", ": > e.txt; " + classify + "--labels e.txt", 1, "no words");
        add("no tokenizer", bare + "vitrine classify $P --model bare --word cat", 1, "spiece.model");
        add("no tokenizer, no words", bare + draw + "--model bare", 0, "spiece.model");
        add("no text encoder", "vitrine classify $P --model $M --word cat", 2, "no text encoder");
        add("no word map", draw + "--model $M --view word-map", 1, "no text encoder");
        add("no pooling head", draw + "--model $M --view heads --layer pool", 2, "no pooling head");
        add("no pooling matrix", draw + "--model $W --view matrix --layer pool", 2, "pooling head");
        add("no pooled patch", draw + "--model $W --view heads --layer pool --query 1,1", 2, "one query");
    }

    void badInputIsExplained()
    {
        QFETCH(QString, line);
        QFETCH(int, status);
        QFETCH(QString, message);
        const auto outcome = run(line);
        QVERIFY2(outcome.status == status && outcome.err.contains(message),
                 qPrintable(QString::number(outcome.status) + ' ' + outcome.err));
    }

    void evaluateTakesTheSubfoldersNames()
    {
        const auto outcome = run("mkdir -p set/space_shuttle set/cat; cp $P set/cat; cp $P set/space_shuttle; "
                                 "vitrine evaluate set --model $W --json");
        QCOMPARE(outcome.json()["classes"][1]["label"].toString(), "space shuttle");
        QCOMPARE(outcome.json()["top1_accuracy"].toDouble(), 0.5); // One photo, under both names.
    }

    void everyKindOfExportTakesWords()
    {
        for (const char* flags :
             {"--view word-map --class cat --class '<b>dog' -o a.svg", "--view heads --layer pool -o a.html",
              "--view word-map -o b.html", "--view word-map -o a.pptx", "--view deletion --shuffle 1 -o a.pdf",
              "--view rollout --compare-model $M -o a.png",
              "--column word-map --column attention,layer=pool -o b.png"}) {
            const auto outcome = run(QString("vitrine export $P --model $W --word cat --word '<b>dog' ") + flags);
            QVERIFY2(outcome.status == 0, qPrintable(flags + outcome.err));
        }
        QVERIFY(contents(m_shell.inFolder("a.svg")).contains("&lt;b&gt;dog"));
    }
};

VITRINE_TEST(WordCommandsTest)
#include "WordCommandsTest.moc"
