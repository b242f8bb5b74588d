#include "gui/draw/Painter.h"
#include "gui/export/SheetLayout.h"
#include "gui/io/SafeFile.h"
#include "gui/views/heads/HeadMaps.h"
#include "gui/views/layout/RenderedFigure.h"
#include "tests/gui/views/layout/Inspection.h"
#include "tests/support/Views.h"

#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTextLayout>

using namespace vitrine;
using namespace vitrine::test;

/// What makes a figure hard to read, or misleading.
class FigureFaultsTest : public QObject {
    Q_OBJECT

    Figure sheetOf(const Scene& scene)
    {
        CacheAccess access(m_cache);
        return composeSheet(ResolvedScene(scene, access, OutOfRange::Refuse), scene.sheet);
    }

    Figure stageOf(const Scene& scene, QSize size)
    {
        CacheAccess access(m_cache);
        return renderFigure(scene, access, {size}).figure;
    }

    QString greyPhoto(int width, int height)
    {
        QImage image(width, height, QImage::Format_RGB32);
        image.fill(qRgb(200, 200, 200));
        const QString path = m_folder.filePath(QString("%1x%2.png").arg(width).arg(height));
        return image.save(path) ? path : QString();
    }

    /// The fixture model's ten classes, each called `stem` and a letter.
    QString labelsFile(const QString& stem, char16_t firstLetter = u'A')
    {
        QString text;
        for (int index = 0; index < 10; ++index)
            text += stem + QChar(firstLetter + index) + '\n';
        const QString path = m_folder.filePath(QString("labels%1.txt").arg(qHash(text)));
        writeFile(path, text.toUtf8());
        return path;
    }

    QTemporaryDir m_folder;
    Cache m_cache;

private slots:
    void twoMapsAreEquallyHighAndUnderTheirHeadings()
    {
        for (const QString& second :
             {"compare-model=" + fixture("models/dinov2"), "compare-photo=" + greyPhoto(300, 450)})
            for (const QString& paper : setting::paper.valueName.split('|')) {
                const Scene scene = sceneOf("view=attention " + second + " size=" + paper);
                for (const Figure& figure : {sheetOf(scene), stageOf(scene, {1380, 964})}) {
                    const std::vector<QRectF> rects = photoRects(figure);
                    QCOMPARE(rects.size(), 2);
                    QCOMPARE(rects[0].top(), rects[1].top());
                    QCOMPARE(rects[0].height(), rects[1].height());
                    double nearest = 0;
                    for (const auto& [rect, text] : textRects(figure))
                        if (rect.bottom() < rects[0].top())
                            nearest = std::max(nearest, rect.bottom());
                    QVERIFY(rects[0].top() - nearest <= 24);
                    QVERIFY(paper != "column" || figure.inches * figure.size.height() / figure.size.width() < 4);
                }
            }
    }

    void aNarrowHeadingKeepsItsSubtitle()
    {
        CacheAccess access(m_cache);
        for (const int width : {800, 900, 1400}) {
            const RenderedFigure rendered =
                renderFigure(sceneOf("view=rollout"), access, {.size = {width, 600}, .toolsWidth = 460});
            QVERIFY(rendered.figure.words().contains(rendered.caption.title + ' ' + rendered.caption.subtitle.text()));
        }
    }

    void aComparisonIsNotHeadedWithOneSidesClass()
    {
        CacheAccess access(m_cache);
        for (const View* view : viewsFor()) {
            if (view->page().fillsCanvas)
                continue;
            Scene scene = sceneOf("compare-model=" + fixture("models/timm-registers") +
                                  " no-predictions view=" + view->info().name);
            scene.run.labels = labelsFile("Left, ");
            const Caption caption = ResolvedScene(scene, access, OutOfRange::Refuse).caption();
            const QString words = caption.title + caption.subtitle.text() + caption.shows + caption.caveat;
            QVERIFY2(!words.contains("Left") && !words.contains('%'), qPrintable(words));
        }
    }

    void noPredictionsLeavesThemOutOfAComparison()
    {
        for (const QString view : {"rollout", "attention", "patches", "heads", "features", "relevance"}) {
            Scene scene = sceneOf("compare-photo=sample:coffee view=" + view);
            scene.run.labels = labelsFile("Class");
            QVERIFY(sheetOf(scene).words().count(QRegularExpression("Class[A-J]")) >= 2);
            const qsizetype shares = sheetOf(scene).words().count('%');
            scene.sheet.hasPredictions = false;
            // A map of one class still says which.
            QCOMPARE(sheetOf(scene).words().contains(QRegularExpression("Class[A-J]")), view == "relevance");
            QCOMPARE(sheetOf(scene).words().count('%'), shares - 2);
        }
    }

    void twoMapsCanShareTheirScale()
    {
        for (const QString sides :
             {"view=relevance class-index=1\n2", "view=attention head=1 compare-photo=sample:coffee"}) {
            const Scene scene = sceneOf(sides + " look=raw colormap=grey shared-scale");
            CacheAccess access(m_cache);
            const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
            std::vector<float> values = resolved.view->values(resolved.inputs[0]).values;
            std::ranges::copy(resolved.view->values(resolved.inputs[1]).values, std::back_inserter(values));
            const auto [low, high] = std::ranges::minmax(values);
            std::size_t next = 0;
            for (const Group& group : composeSheet(resolved, scene.sheet).groups)
                for (const Item& item : group.items)
                    if (const auto* picture = std::get_if<Picture>(&item); picture && picture->layers.size() > 1)
                        for (int patch = 0; patch < 16; ++patch)
                            QVERIFY(std::abs(qRed(picture->layers.back().image.pixel(patch % 4, patch / 4)) -
                                             255 * (values.at(next++) - low) / (high - low)) <= 1.5);
            QCOMPARE(next, values.size());
        }
    }

    void aCropHasNoLineAlongIt()
    {
        // On an even grey, each pixel is the dimmed photo's level or that under the map, and nothing else.
        for (const QSize size : {QSize(500, 333), QSize(47, 61), QSize(1501, 997)})
            for (const int width : {0, 317, 1203}) {
                Scene scene = sceneOf("view=rollout bare look=raw colormap=grey opacity=0.6", "dinov2");
                scene.run.photo.name = greyPhoto(size.width(), size.height());
                scene.sheet.width = width;
                const QImage image = toImage(sheetOf(scene));
                const int outside = qRed(image.pixel(0, 0));
                for (const bool isAcross : {true, false}) {
                    QList<int> levels;
                    for (int i = 0; i < (isAcross ? image.width() : image.height()); ++i)
                        levels << qRed(isAcross ? image.pixel(i, image.height() * 9 / 20)
                                                : image.pixel(image.width() * 9 / 20, i));
                    levels.removeIf([&](int level) { return std::abs(level - outside) <= 1; });
                    QVERIFY(std::abs(levels.value(0, 999) - levels.value(3)) <= 1.5);
                    QVERIFY(std::abs(levels.back() - levels.value(levels.size() - 4)) <= 1.5);
                }
            }
    }

    void noNumberCoversAHeadsBrightestPatch()
    {
        CacheAccess access(m_cache);
        for (const QString view : {"heads", "atlas"})
            for (const QString query : {"cls", "1,4", "4,1"})
                for (const QSize size : {QSize(980, 604), QSize(1380, 964)}) {
                    const Scene scene = sceneOf("layer=1 view=" + view + " query=" + query);
                    const HeadMaps heads(ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0], 0,
                                         view == "atlas" ? 3 : 0);
                    const Figure figure = stageOf(scene, size);
                    std::vector<QRectF> tiles = photoRects(figure);
                    tiles.erase(tiles.begin(), tiles.end() - std::ssize(heads.maps));
                    for (std::size_t head = 0; head < tiles.size(); ++head) {
                        const int peak = ranking(heads.maps[head].shown())[0];
                        const int row = peak / 4;
                        const QSizeF cell = tiles[head].size() / 4;
                        const QRectF patch(
                            tiles[head].topLeft() + QPointF(peak % 4 * cell.width(), row * cell.height()), cell);
                        for (const auto& [rect, text] : textRects(figure))
                            QVERIFY2(!rect.intersects(patch), qPrintable(view + ": " + text));
                    }
                }
    }

    void aSilencedHeadSaysHow()
    {
        const QString atlas = stageOf(sceneOf("view=atlas skip-layer=2 mute-head=1,1"), {1380, 964}).words();
        QVERIFY2(atlas.count("H3  skipped") == 1 && atlas.count("H1  muted") == 1 && atlas.count("max") == 8,
                 qPrintable(atlas));
        QCOMPARE(sheetOf(sceneOf("view=heads layer=1 mute-head=1,2 no-title")).words().count("muted"), 1);
    }

    void aLongLabelLeavesRoomForTheOthers()
    {
        Scene scene = sceneOf("view=heads");
        scene.run.labels = labelsFile(QString("Longest").repeated(25));
        QVERIFY(sheetOf(scene).words().count(QRegularExpression("… \\d")) >= 3);
    }

    void aRightToLeftLabelLeavesItsNeighboursInOrder()
    {
        int checked = 0;
        for (const View* view : viewsFor()) {
            Scene scene = sceneOf("view=" + view->info().name);
            scene.run.labels = labelsFile("חתול", u'א');
            for (const auto& [rect, text] : textRects(sheetOf(scene))) {
                const qsizetype label = text.indexOf(u'ח');
                const qsizetype digit = text.indexOf(QRegularExpression("\\d"), label);
                if (label < 0 || digit < 0)
                    continue;
                QTextLayout layout(text, typeface(14));
                layout.beginLayout();
                const QTextLine line = layout.createLine();
                layout.endLayout();
                QVERIFY2(line.cursorToX(int(digit) + 1) > line.cursorToX(int(label) + 1), qPrintable(text));
                ++checked;
            }
        }
        QVERIFY(checked > 10);
    }

    void aSimpleFigureHasFewNumbersAndABrighterPhoto()
    {
        const auto shares = [&](const QString& flags) {
            return stageOf(sceneOf(flags), {980, 604}).words().count(QRegularExpression("%|bits|px"));
        };
        QVERIFY(shares("view=heads") >= 8 && shares("view=atlas") > 10);
        QCOMPARE(shares("view=heads simple"), 2); // The ends of the colour bar.
        QCOMPARE(shares("view=atlas simple"), 1);

        // Where the map is lowest, its colour is black, and only the photo's grey of 200 shows.
        const auto lowestPatch = [&](const QString& flags) {
            Scene scene = sceneOf("view=attention head=1 look=raw bare " + flags);
            scene.run.photo.name = greyPhoto(64, 64);
            CacheAccess access(m_cache);
            const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
            const int patch = ranking(resolved.view->values(resolved.inputs[0]).values).back();
            return qGray(toImage(sheetOf(scene)).pixel(patch % 4 * 16 + 8, patch / 4 * 16 + 8));
        };
        QVERIFY(lowestPatch({}) < 90 && lowestPatch("simple") > 140);
    }

    void viewsUseTheLiteraturesWords()
    {
        static const QRegularExpression homeMade(R"(scratch|working space|read-out|\d(b|px)\b)",
                                                 QRegularExpression::CaseInsensitiveOption);
        for (const View* view : viewsFor())
            if (view->info().page != Page::Tour) {
                const QString words = sheetOf(sceneOf("view=" + view->info().name)).words();
                QVERIFY2(!words.contains(homeMade), qPrintable(words));
            }
    }

    void aCurveOfAnotherClassSaysSo()
    {
        for (const QString first : {"relevance", "gradcam", "rollout", "votes"}) {
            Scene scene = sceneOf("view=deletion class-index=1\n2 method=" + first + "\ngradcam");
            scene.run.labels = labelsFile("");
            const QString words = sheetOf(scene).words();
            QVERIFY2(words.contains("Grad-CAM: C"), qPrintable(words));
        }
        QVERIFY(!sheetOf(sceneOf("view=deletion method=votes\ngradcam")).words().contains("Grad-CAM:"));
    }

    void aViewThatOneSideLacksSaysHowToSeeIt()
    {
        const auto reason = [&](const QString& model, const QString& other) {
            Scene scene = sceneOf("view=deletion", model);
            setting::compareModel.set(scene, fixture("models/" + other));
            CacheAccess access(m_cache);
            return ResolvedScene(scene, access, OutOfRange::Clamp).whyUnavailable;
        };
        QVERIFY(reason("vit", "vit-backbone").endsWith("End the comparison to see this view."));
        QVERIFY(reason("vit-backbone", "vit").endsWith("Show the other model by itself to see this view."));
    }

    void picturesTakeMostOfExplainAndExperiment()
    {
        for (const QSize photo : {QSize(500, 333), QSize(333, 500)}) {
            Scene scene = sceneOf("view=deletion");
            scene.run.photo.name = greyPhoto(photo.width(), photo.height());
            const QRectF map = photoRects(stageOf(scene, {1380, 964})).at(0);
            QVERIFY(std::max(map.width(), map.height()) > 600);

            scene.figure.view = "experiment";
            double covered = 0;
            for (const QRectF& rect : photoRects(stageOf(scene, {1380, 964})))
                covered += rect.width() * rect.height();
            QVERIFY(covered > 0.45 * 1380 * 964);
        }
    }

    void aSmallStageHasNoEmptyQuarter()
    {
        // What 1366 x 768 leaves between the slide list and the side panel.
        for (const QSize photo : {QSize(500, 333), QSize(333, 500)})
            for (const QString view : {"deletion", "probe", "experiment", "positions", "features", "similarity"}) {
                if (view == "probe" && photo.height() > photo.width()) // One upright picture cannot fill the width.
                    continue;
                Scene scene = sceneOf("view=" + view);
                scene.run.photo.name = greyPhoto(photo.width(), photo.height());
                const Figure figure = stageOf(scene, {802, 652});
                const QImage image = toImage(figure);
                for (const QPoint corner : {QPoint(24, 58), QPoint(401, 58), QPoint(24, 347), QPoint(401, 347)}) {
                    const QImage quarter = image.copy({corner, QSize(377, 289)});
                    const auto* pixels = reinterpret_cast<const QRgb*>(quarter.constBits());
                    const double empty =
                        double(std::count(pixels, pixels + 377L * 289, figure.background.rgb())) / (377 * 289);
                    QVERIFY2(empty < 0.75, qPrintable(QString("%1, %2 wide, at %3,%4: %5")
                                                          .arg(view)
                                                          .arg(photo.width())
                                                          .arg(corner.x())
                                                          .arg(corner.y())
                                                          .arg(empty)));
                }
            }
    }

    void theWinnerAfterAnExperimentLeads()
    {
        int changed = 0;
        CacheAccess access(m_cache);
        for (const QString change :
             {"skip-layer=1", "skip-layer=1\n2\n3", "mask=1,1:4,4", "no-positions", "shuffle=1"}) {
            Scene scene = sceneOf("view=experiment " + change);
            scene.run.labels = labelsFile("Class");
            const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
            const QString winner = tryGetRun(access, scene.run)->predictions(1)[0].label;
            QCOMPARE(QRegularExpression("Class[A-J]").match(sheetOf(scene).words()).captured(), winner);
            changed += winner != resolved.inputs[0].run->predictions(1)[0].label;
        }
        QVERIFY(changed > 0);
    }
};

VITRINE_TEST(FigureFaultsTest)
#include "FigureFaultsTest.moc"
