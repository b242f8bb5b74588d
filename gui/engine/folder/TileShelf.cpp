#include "gui/engine/folder/TileShelf.h"

#include "core/base/Error.h"

#include <QCache>
#include <QDeadlineTimer>

#include <mutex>

namespace vitrine {
namespace {

class TileShelf {
public:
    std::optional<PhotoTile> find(const QString& key) const
    {
        const std::scoped_lock lock(m_mutex);
        const PhotoTile* tile = m_tiles.object(key);
        return tile ? std::optional(*tile) : std::nullopt;
    }

    PhotoTile make(const TileOrder& order, const CacheAccess& waiting) const
    {
        waiting.progress().throwIfCancelled();
        CacheAccess passing(waiting.cache(), {waiting.progress().stop});
        passing.keepNothing();
        PhotoTile tile;
        try {
            tile = order.make(passing);
        } catch (const Error&) { // The pass over the folder reports it.
        }
        const std::scoped_lock lock(m_mutex);
        m_tiles.insert(order.key, new PhotoTile(tile), tile.image.sizeInBytes() + 1024);
        return tile;
    }

    std::size_t bytes() const { return m_tiles.maxCost(); }

private:
    mutable std::mutex m_mutex;
    mutable QCache<QString, PhotoTile> m_tiles{96 << 20};
};

} // namespace

std::vector<PhotoTile> tilesFor(CacheAccess& access, const std::vector<TileOrder>& orders, bool isUrgent)
{
    const auto shelf = access.compute("tiles", [](CacheAccess&) { return TileShelf(); });
    std::vector<PhotoTile> tiles;
    std::vector<TileOrder> missing;
    std::size_t wanted = 0;
    for (const TileOrder& order : orders) {
        const std::optional<PhotoTile> known = shelf->find(order.key);
        tiles.push_back(known ? *known : access.defers() ? PhotoTile() : shelf->make(order, access));
        if (!known && access.defers())
            missing.push_back(order);
        wanted = qHash(order.key, wanted);
    }
    const auto makeSome = [=](CacheAccess& waiting) {
        const QDeadlineTimer until(150);
        for (auto order = missing.begin(); order != missing.end() && !until.hasExpired(); ++order)
            shelf->make(*order, waiting);
    };
    if (!missing.empty())
        access.defer({"tiles " + QString::number(wanted), makeSome}, isUrgent);
    return tiles;
}

} // namespace vitrine
