// The core as a WebAssembly module, which worker.js calls. page.d.ts describes the requests and the replies.

#include "core/analysis/Explanation.h"
#include "core/analysis/HighNorm.h"
#include "core/analysis/PackedAttention.h"
#include "core/base/Error.h"
#include "core/model/Backward.h"
#include "core/model/PackedModel.h"
#include "core/model/Trace.h"

#include <nlohmann/json.hpp>

#ifdef __wasm__
#define VITRINE_EXPORT(name) extern "C" __attribute__((export_name(name)))
#else
#define VITRINE_EXPORT(name) extern "C"
#endif

namespace vitrine {
namespace {

using Json = nlohmann::json;

Experiments experimentsOf(const Json& json, Grid grid)
{
    Experiments experiments{.shuffleBlock = json.at("shuffleBlock"),
                            .noPositions = json.at("noPositions"),
                            .skippedLayers = json.at("skippedLayers")};
    for (const int index : json.at("masked"))
        experiments.masked.push_back(grid.patch(index));
    if (!json.at("shuffleSeed").is_null())
        experiments.shuffleSeed = json.at("shuffleSeed").get<std::uint32_t>();
    for (const Json& head : json.at("mutedHeads"))
        experiments.mutedHeads.push_back({head.at(0), head.at(1)});
    return experiments;
}

Json listOf(const auto& values)
{
    return std::vector<float>(values.begin(), values.end());
}

/// One model, and its last run.
class Runner {
public:
    Json answer(const Json& request, std::string_view bytes)
    {
        if (request.at("kind") == "load") {
            m_trace.reset();
            m_model = {};
            m_model = unpackModel(bytes);
            return Json::object();
        }
        if (!m_trace || request.at("run") != m_run)
            run(request.at("run"), bytes);
        if (request.at("kind") == "run")
            return describe(*m_trace);
        const Gradients gradients = backward(m_model, *m_trace, request.at("classIndex"));
        return {{"values", relevance(gradients, m_trace->geometry(), request.at("token")).values}};
    }

private:
    /// `pixels` are the photo's, three bytes each.
    void run(const Json& asked, std::string_view pixels)
    {
        m_trace.reset();
        const Size photo{asked.at("width"), asked.at("height")};
        const InputGeometry geometry =
            planInput(photo, m_model.recipe, {asked.at("input").at(0), asked.at("input").at(1)},
                      m_model.shape.patchSize, m_model.shape.prefix);
        const RgbView view{reinterpret_cast<const std::uint8_t*>(pixels.data()), photo,
                           3 * std::ptrdiff_t(photo.width)};
        // The page computes attention from the queries and keys, so none is stored.
        m_trace = std::make_unique<Trace>(
            m_model, preprocess(view, m_model.recipe, geometry),
            TraceOptions{.attentionBudget = 0, .experiments = experimentsOf(asked.at("experiments"), geometry.grid())});
        m_run = asked;
    }

    Json describe(const Trace& trace)
    {
        const InputGeometry& geometry = trace.geometry();
        Json layers = Json::array();
        m_packed.resize(trace.layers());
        for (int layer = 0; layer < trace.layers(); ++layer) {
            m_packed[layer] = packAttention(trace, layer);
            Json isLive = Json::array();
            for (int head = 0; head < trace.heads(); ++head)
                isLive.push_back(trace.experiments().isLive({layer, head}));
            layers.push_back({{"start", reinterpret_cast<std::uintptr_t>(m_packed[layer].data())},
                              {"size", m_packed[layer].size()},
                              {"isLive", isLive},
                              {"highNorm", indicesOf(highNormPatches(trace, layer, layer))}});
        }
        Json pooling = Json::array();
        for (const auto head : trace.poolingAttention().rowwise())
            pooling.push_back(listOf(head));
        const Region& seen = geometry.seen;
        const Vector& logits = trace.output().logits;
        return {{"layers", layers},
                {"pooling", pooling},
                {"seen", {{"x", seen.x}, {"y", seen.y}, {"width", seen.width}, {"height", seen.height}}},
                {"sources", shuffledPatches(geometry.grid(), trace.experiments())},
                {"logits", listOf(logits)},
                {"scores", scoresOf({logits.begin(), logits.end()}, m_model.shape.scoring)}};
    }

    Model m_model;
    Json m_run;
    std::unique_ptr<Trace> m_trace;
    std::vector<std::string> m_packed;
};

std::string& inbox()
{
    static std::string bytes;
    return bytes;
}

} // namespace
} // namespace vitrine

/// Returns room for a request's JSON and then its bytes, or null if there is no memory for them.
VITRINE_EXPORT("reserve") char* vitrineReserve(std::size_t size)
{
    try {
        vitrine::inbox().resize(size);
        return vitrine::inbox().data();
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

/// Answers the request whose JSON is the first `length` bytes of that room. The reply lasts until the next one.
VITRINE_EXPORT("answer") const char* vitrineAnswer(std::size_t length)
{
    using namespace vitrine;
    static Runner runner;
    static std::string reply;
    const std::string request = std::move(inbox());
    try {
        reply = runner.answer(Json::parse(request.substr(0, length)), std::string_view(request).substr(length)).dump();
    } catch (const std::bad_alloc&) {
        return nullptr;
    } catch (const std::exception& error) {
        reply = Json{{"error", error.what()}}.dump();
    }
    return reply.c_str();
}
