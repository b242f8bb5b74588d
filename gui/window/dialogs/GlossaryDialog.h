#pragma once

class QWidget;

namespace vitrine {

struct GlossaryEntry;

/// The terms and the papers, with a search field. It opens at `chosen`, if there is one.
void showGlossary(QWidget* window, const GlossaryEntry* chosen = nullptr);

} // namespace vitrine
