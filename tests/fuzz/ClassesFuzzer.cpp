#include "core/base/Error.h"
#include "core/model/Readout.h"
#include "gui/engine/teaching/ClassesFile.h"

#include <cstdlib>

using namespace vitrine;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    TaughtClasses classes;
    try {
        classes = parseClasses(QByteArray(reinterpret_cast<const char*>(data), qsizetype(size)), "fuzz");
    } catch (const Error&) {
        return 0;
    }
    // What was accepted must run, and be accepted again once it has been written.
    const Matrix logits = withHead(Readout(), classes.head).classify(Matrix::Ones(1, classes.head.features()));
    if (logits.size() != classes.labels.size() || !logits.allFinite() ||
        parseClasses(classesBytes(classes), "fuzz").fingerprint != classes.fingerprint)
        std::abort();
    return 0;
}
