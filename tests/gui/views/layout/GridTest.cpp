#include "gui/export/CommandText.h"
#include "gui/export/Export.h"
#include "gui/export/SheetLayout.h"
#include "gui/export/StoredScene.h"
#include "gui/scene/SceneJson.h"
#include "gui/views/grid/GridCells.h"
#include "gui/views/grid/GridView.h"
#include "tests/gui/views/layout/Inspection.h"

#include <QRandomGenerator>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class GridTest : public QObject {
    Q_OBJECT

    static Scene gridOf(const QStringList& columns, const QString& flags = "row=sample:camera\nsample:coffee")
    {
        Scene scene = sceneOf(flags);
        setting::columns.set(scene, columns.join('\n'));
        return scene;
    }

    Figure sheetOf(const Scene& scene)
    {
        CacheAccess access(m_cache);
        return composeSheet(ResolvedScene(scene, access, OutOfRange::Refuse), scene.sheet);
    }

    const QString m_other = "model=" + fixture("models/dinov2");
    Cache m_cache;

private slots:
    void aColumnKeepsAnyTextThroughItsFlag()
    {
        const GridColumn typed =
            gridOf({"attention, query=2,3,skip-layer=1,skip-layer=2,heading=a, b,,layer=c"}).figure.columns.at(0);
        QVERIFY(typed == (GridColumn{"attention", {{"query", "2,3"}, {"skip-layer", "1\n2"}}, "a, b,layer=c"}));

        QRandomGenerator random(17);
        const QStringList pieces{",", ",,", "=", " ", "layer=", "heading=", "a", "é", "%1", "'"};
        const auto text = [&] {
            QString made;
            for (int count = 1 + random.bounded(6); count > 0; --count)
                made += pieces[random.bounded(int(pieces.size()))];
            return made;
        };
        for (int trial = 0; trial < 2000; ++trial) {
            const Scene scene{.figure = {.columns = {{"relevance", {{"class", text()}, {"labels", ""}}, text()}}}};
            QVERIFY2(sceneFromJson(toJson(scene), {}) == scene, qPrintable(setting::columns.get(scene)));
        }
    }

    void eachCellIsTheFigureOfItsOwnFlags()
    {
        const QStringList alone{"view=rollout layer=2-3", "view=gradcam class-index=7",
                                "view=attention head=2 query=2,3 shuffle=1", "view=attention " + m_other};
        const Scene scene = gridOf({"rollout,layer=2-3", "gradcam,class-index=7",
                                    "attention,head=2,query=2,3,shuffle=1", "attention," + m_other});
        CacheAccess access(m_cache);
        const GridCells cells(ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0]);
        QCOMPARE(cells.rows.size(), 3);
        for (int row = 0; row < 3; ++row)
            for (int column = 0; column < alone.size(); ++column) {
                Scene single = sceneOf(alone[column]);
                single.run.photo.name = QStringList{scene.run.photo.name, "sample:camera", "sample:coffee"}[row];
                const ResolvedScene resolved(single, access, OutOfRange::Refuse);
                QCOMPARE(cells.rows[row][column].map.value_or(MapView::Map()).values.values,
                         resolved.view->values(resolved.inputs[0]).values);
            }
    }

    void picturesLineUpAndWordsStayApart()
    {
        const QStringList columns{"input", "rollout", "relevance,heading=" + QString("long ").repeated(30),
                                  "attention," + m_other};
        for (const QStringList& chosen : {columns.mid(1, 1), columns.mid(0, 2), columns, columns + columns})
            for (const QString& paper : setting::paper.valueName.split('|'))
                for (const QString scale : {"", "shared-scale"}) {
                    const Figure figure =
                        sheetOf(gridOf(chosen, "row=sample:camera\nsample:coffee size=" + paper + ' ' + scale));
                    QVERIFY2(misplacedText(figure).isEmpty(), qPrintable(paper + ": " + misplacedText(figure)));
                    const std::vector<QRectF> rects = photoRects(figure);
                    const auto across = std::size_t(chosen.size());
                    QCOMPARE(rects.size(), 3 * across);
                    for (std::size_t i = 0; i < rects.size(); ++i) {
                        QVERIFY(QRectF(QPointF(), figure.size).contains(rects[i]));
                        QCOMPARE(rects[i].size(), QSizeF(rects[0].width(), rects[i - i % across].height()));
                        QCOMPARE(rects[i].top(), rects[i - i % across].top());
                        QVERIFY(i % across == 0 || rects[i].left() > rects[i - 1].right());
                    }
                }
    }

    void onlyMapsOfOneKindShareAScale()
    {
        CacheAccess access(m_cache);
        const auto cellsOf = [&](const QString& flags) {
            const Scene scene = gridOf({"relevance,class-index=1", "relevance,class-index=2", "rollout"},
                                       "row=sample:camera look=raw " + flags);
            return GridCells(ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0]);
        };
        const GridCells own = cellsOf({});
        const GridCells shared = cellsOf("shared-scale");
        std::array<float, 2> peaks{};
        for (const auto& row : own.rows)
            for (int column = 0; column < 3; ++column) {
                const float peak = std::ranges::max(row[column].map.value_or(MapView::Map()).values.shown());
                QCOMPARE(row[column].scale.high, peak);
                peaks[column / 2] = std::max(peaks[column / 2], peak);
            }
        QCOMPARE(shared.legends.size(), 2);
        for (const auto& row : shared.rows)
            for (int column = 0; column < 3; ++column)
                QCOMPARE(row[column].scale.high, peaks[column / 2]);
    }

    void predictionsCanBeLeftOut()
    {
        QVERIFY(sheetOf(gridOf({"input", "gradcam"})).words().contains('%'));
        QVERIFY(!sheetOf(gridOf({"input", "gradcam"}, "no-predictions")).words().contains('%'));
    }

    void aGridIsStoredWithoutFoldersAndGivenAsACommand()
    {
        Scene scene = gridOf({"input", "attention," + m_other}, "head=2 compare-photo=sample:coffee");
        scene.figure.rows = {{"sample:camera"}, scene.run.photo};
        scene = essential(scene, gridView());
        QCOMPARE(
            exportArguments(scene, "a.pdf"),
            (QStringList{"export", "sample:camera", "--model", fixture("models/vit"), "--column", "input", "--column",
                         "attention," + m_other, "--row", fixture("models/photo.png"), "-o", "a.pdf"}));

        const QTemporaryDir folder;
        CacheAccess access(m_cache);
        exportScene(scene, {scene.run.photo.name, folder.filePath("grid.svg")}, access);
        QVERIFY(!contents(folder.filePath("grid.svg")).contains("fixtures"));
        const StoredScene stored = readStoredScene(folder.filePath("grid.svg")).value_or(StoredScene());
        QCOMPARE(setting::columns.get(stored.scene), "input\nattention,model=dinov2");
        QCOMPARE(stored.localModels, (QStringList{"vit", "dinov2"}));
        QVERIFY(stored.files["row-1"].matches(fixture("models/photo.png"), {}));
    }

    void onlyTheCellsCountAsPasses()
    {
        Scene scene = sceneOf();
        setting::columns.set(scene, "rollout,skip-layer=1\nrollout,skip-layer=2\nrollout,skip-layer=3");
        for (int row = 1; row < maximumRows; ++row)
            scene.figure.rows << Source{QString("%1.png").arg(row)};
        QVERIFY(!errorOf([&] { checkGrid(scene); }));
        scene.figure.columns.push_back({"rollout"});
        VERIFY_REFUSED(checkGrid(scene), "36 forward passes, not 48");
    }

    void whatAGridCannotShowIsRefused()
    {
        VERIFY_REFUSED(gridOf(QStringList(maximumColumns + 1, "input")), "at most 8");
        VERIFY_REFUSED(gridOf({"rollout,layers=2"}), "no setting “layers”");
        VERIFY_REFUSED(gridOf({"rollout,size=4:3"}), "cannot have its own “size”");
        VERIFY_REFUSED(gridOf({"rollout,layer=1,layer=2"}), "one value");
        VERIFY_REFUSED(gridOf({"rollout,fusion=sum"}), "mean, max, min");
        VERIFY_REFUSED(sheetOf(gridOf({"heads"})), "not a view of one map");
        VERIFY_REFUSED(sheetOf(gridOf({"rollout,head=2"})), "ignores “head”");
        VERIFY_REFUSED(sheetOf(gridOf({"input,layer=2"})), "ignores “layer”");
        VERIFY_REFUSED(sheetOf(gridOf({"attention,layer=9"})), "from 1 to 4");
        VERIFY_REFUSED(sheetOf(gridOf({"attention,layer=1-2"})), "not a range");
        VERIFY_REFUSED(sheetOf(gridOf({"relevance,class-index=1,class-index=2"})), "one class");
        VERIFY_REFUSED(sheetOf(gridOf({"relevance," + m_other})), "classes");
        VERIFY_REFUSED(sheetOf(gridOf({"rollout"}, "bare")), "not one map");
        CacheAccess access(m_cache);
        VERIFY_REFUSED(encodeScene(gridOf({"rollout"}), Format::Npy, access), "grid");
        VERIFY_REFUSED(encodeScene(gridOf({"rollout"}), Format::Gif, access), "grid");

        // None of these photos exists, so the limits are checked before any is read.
        Scene large = gridOf({"input", "input,shuffle=1", "input,shuffle=2", "input,shuffle=3"}, {});
        for (int row = 1; row < maximumRows; ++row)
            large.figure.rows << Source{QString("missing-%1.png").arg(row)};
        VERIFY_REFUSED(sheetOf(large), "at most 36 forward passes, not 48");
        large.figure.rows << Source{"one-more.png"};
        VERIFY_REFUSED(sheetOf(large), "at most 12 rows");
    }
};

VITRINE_TEST(GridTest)
#include "GridTest.moc"
