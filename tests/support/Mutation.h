#pragma once

#include <QByteArray>
#include <QRandomGenerator>

#include <algorithm>

namespace vitrine::test {

/// `bytes` after one to three small edits.
inline QByteArray mutated(QByteArray bytes, QRandomGenerator& random)
{
    for (int edits = random.bounded(1, 4); edits > 0 && !bytes.isEmpty(); --edits) {
        const qsizetype at = random.bounded(bytes.size());
        switch (random.bounded(8)) {
        case 0: bytes.remove(at, random.bounded(1, 9)); break;
        case 1: bytes.insert(at, bytes.mid(random.bounded(bytes.size()), random.bounded(1, 9))); break;
        case 2: bytes[at] = char(random.bounded(256)); break;
        case 3: bytes[at] = "\0\x7F\x80\xFF"[random.bounded(4)]; break;
        case 4: bytes[at] = char(bytes[at] ^ (1 << random.bounded(8))); break;
        default: // Another digit keeps JSON valid, and so reaches the checks behind the parser.
            const auto digit =
                std::find_if(bytes.begin() + at, bytes.end(), [](char c) { return c >= '0' && c <= '9'; });
            if (digit != bytes.end())
                *digit = char('0' + random.bounded(10));
        }
    }
    return bytes;
}

} // namespace vitrine::test
