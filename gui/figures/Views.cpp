#include "gui/figures/View.h"
#include "gui/io/Text.h"

namespace vitrine {

// Each is defined in views/.
const View& rolloutView();
const View& attentionView();
const View& patchesView();
const View& headsView();
const View& atlasView();
const View& matrixView();
const View& deletionView();
const View& relevanceView();
const View& gradCamView();
const View& lensView();
const View& probeView();
const View& experimentView();
const View& layerSweepView();
const View& headSweepView();
// In model/ and tour/.
std::vector<const View*> modelViews();
std::vector<const View*> tourViews();

const std::vector<const View*>& views()
{
    static const std::vector<const View*> table = [] {
        std::vector<const View*> all{
            &rolloutView(), &attentionView(),  &patchesView(),    &headsView(),     &atlasView(),
            &matrixView(),  &deletionView(),   &relevanceView(),  &gradCamView(),   &lensView(),
            &probeView(),   &experimentView(), &layerSweepView(), &headSweepView(),
        };
        for (const std::vector<const View*>& page : {modelViews(), tourViews()})
            all.insert(all.end(), page.begin(), page.end());
        return all;
    }();
    return table;
}

Selection View::defaults(Inquiry&, const std::shared_ptr<const Run>& run, const FigureSpec&) const
{
    return {.layer = run->shape().layers - 1, .token = readOutToken(run->shape())};
}

const View& viewNamed(const QString& name)
{
    QStringList names;
    for (const View* view : views()) {
        if (view->info().name == name)
            return *view;
        names << view->info().name;
    }
    throw makeError(Error::Code::Usage, "--view", QString("There is no view “%1”.").arg(name),
                    "Choose one of " + names.join(", ") + '.');
}

const View& viewFor(const FigureSpec& spec, const ModelShape& shape)
{
    if (!spec.view.isEmpty())
        return viewNamed(spec.view);
    return suitsLastLayer(shape) ? attentionView() : rolloutView();
}

bool suitsLastLayer(const ModelShape& shape)
{
    return shape.classes == 0 || shape.family.starts_with("DINO");
}

} // namespace vitrine
