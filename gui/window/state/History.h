#pragma once

#include <QUndoStack>

#include <functional>

namespace vitrine {

/// Every undo in the window is one of these: a QUndoStack whose steps each hold a whole State before and after.
template <typename State>
class History : public QUndoStack {
public:
    /// `apply` makes a State the current one. It is told whether that is an undo or a redo, and not a new step.
    explicit History(std::function<void(const State&, bool isReplay)> apply) : m_apply(std::move(apply)) {}

    /// Applies `after`. A step that `continues` the last one, as typing or a stroke does, is merged into it.
    void record(State before, State after, bool continues = false)
    {
        push(new Step(*this, std::move(before), std::move(after), continues));
    }

private:
    class Step : public QUndoCommand {
    public:
        Step(History& history, State before, State after, bool continues)
            : m_history(history), m_before(std::move(before)), m_after(std::move(after)), m_continues(continues)
        {
        }

        void undo() override { m_history.m_apply(m_before, true); }
        void redo() override { m_history.m_apply(m_after, std::exchange(m_wasDone, true)); }
        int id() const override { return 0; }
        bool mergeWith(const QUndoCommand* other) override
        {
            const auto& next = *static_cast<const Step*>(other);
            if (next.m_continues)
                m_after = next.m_after;
            return next.m_continues;
        }

    private:
        History& m_history;
        State m_before;
        State m_after;
        bool m_continues;
        bool m_wasDone = false;
    };

    std::function<void(const State&, bool)> m_apply;
};

} // namespace vitrine
