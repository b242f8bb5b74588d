#include "core/checkpoint/formats/Pickle.h"

#include "core/checkpoint/formats/CheckpointFile.h"

#include <bit>
#include <map>

// A pickle is a program for a stack machine. These are the opcodes of protocols 2 to 5 that Python's pickler writes.

namespace vitrine {
namespace {

class Unpickler {
public:
    using Kind = PickleValue::Kind;

    Unpickler(std::string_view bytes, const std::filesystem::path& file, std::deque<PickleValue>& values)
        : m_rest(bytes), m_file(file), m_values(values)
    {
    }

    const PickleValue* run()
    {
        constexpr int mostSteps = 1'000'000;
        for (int step = 0; step < mostSteps; ++step) {
            const auto opcode = static_cast<unsigned char>(number(1));
            if (opcode == '.') // STOP
                return pop();
            if (!pushScalar(opcode) && !buildContainer(opcode) && !recordCall(opcode) && !keepBooks(opcode))
                refuse("uses the unknown opcode " + std::to_string(opcode));
        }
        refuse("has over a million steps");
    }

    std::size_t unread() const { return m_rest.size(); }

private:
    bool pushScalar(unsigned char opcode)
    {
        switch (opcode) {
        case 'N': push({}); break;                                             // NONE
        case 'G': pushFloat(); break;                                          // BINFLOAT
        case 'C': pushSkipped(number(1)); break;                               // SHORT_BINBYTES
        case 'B': pushSkipped(number(4)); break;                               // BINBYTES
        case 0x96: pushSkipped(number(8)); break;                              // BYTEARRAY8
        case 0x88: push({Kind::Integer, 1}); break;                            // NEWTRUE
        case 0x89: push({Kind::Integer, 0}); break;                            // NEWFALSE
        case 'K': pushInteger(1, false); break;                                // BININT1
        case 'M': pushInteger(2, false); break;                                // BININT2
        case 'J': pushInteger(4, true); break;                                 // BININT
        case 0x8A: pushInteger(number(1), true); break;                        // LONG1
        case 'U':                                                              // SHORT_BINSTRING
        case 0x8C: push({Kind::Text, 0, std::string(take(number(1)))}); break; // SHORT_BINUNICODE
        case 'T':                                                              // BINSTRING
        case 'X': push({Kind::Text, 0, std::string(take(number(4)))}); break;  // BINUNICODE
        default: return false;
        }
        return true;
    }

    bool buildContainer(unsigned char opcode)
    {
        switch (opcode) {
        case ')':                                                                // EMPTY_TUPLE
        case ']':                                                                // EMPTY_LIST
        case 0x8F: push({Kind::Sequence}); break;                                // EMPTY_SET
        case '}': push({Kind::Dictionary}); break;                               // EMPTY_DICT
        case 0x85:                                                               // TUPLE1
        case 0x86:                                                               // TUPLE2
        case 0x87: push({Kind::Sequence, 0, {}, popMany(opcode - 0x84)}); break; // TUPLE3
        case 't':                                                                // TUPLE
        case 0x91: push({Kind::Sequence, 0, {}, popToMark()}); break;            // FROZENSET
        case 'a': extend(Kind::Sequence, popMany(1)); break;                     // APPEND
        case 'e':                                                                // APPENDS
        case 0x90: extend(Kind::Sequence, popToMark()); break;                   // ADDITEMS
        case 's': extend(Kind::Dictionary, popMany(2)); break;                   // SETITEM
        case 'u': extend(Kind::Dictionary, popToMark()); break;                  // SETITEMS
        default: return false;
        }
        return true;
    }

    bool recordCall(unsigned char opcode)
    {
        switch (opcode) {
        case 'c': { // GLOBAL
            const std::string_view module = line();
            pushGlobal(module, line());
            break;
        }
        case 0x93: { // STACK_GLOBAL
            const auto parts = popMany(2);
            pushGlobal(parts[0]->text, parts[1]->text);
            break;
        }
        case 'R':    // REDUCE
        case 0x81: { // NEWOBJ
            auto call = popMany(2);
            const bool isDictionary = call[0]->text == "collections.OrderedDict";
            push(isDictionary ? PickleValue{Kind::Dictionary} : PickleValue{Kind::Call, 0, {}, std::move(call)});
            break;
        }
        case 0x92: // NEWOBJ_EX, whose keyword arguments are dropped
            pop();
            push({Kind::Call, 0, {}, popMany(2)});
            break;
        case 'Q': push({Kind::Persistent, 0, {}, popMany(1)}); break; // BINPERSID
        case 'b': setState(); break;                                  // BUILD
        default: return false;
        }
        return true;
    }

    bool keepBooks(unsigned char opcode)
    {
        switch (opcode) {
        case 0x80: take(1); break;                          // PROTO
        case 0x95: take(8); break;                          // FRAME
        case '(': m_marks.push_back(m_stack.size()); break; // MARK
        case '0': pop(); break;                             // POP
        case '1': popToMark(); break;                       // POP_MARK
        case 'q': memoise(number(1)); break;                // BINPUT
        case 'r': memoise(number(4)); break;                // LONG_BINPUT
        case 0x94: memoise(m_memo.size()); break;           // MEMOIZE
        case 'h': recall(number(1)); break;                 // BINGET
        case 'j': recall(number(4)); break;                 // LONG_BINGET
        default: return false;
        }
        return true;
    }

    std::string_view take(std::uint64_t count)
    {
        if (count > m_rest.size())
            refuse("is truncated, or over the limit of 16 MB");
        const std::string_view bytes = m_rest.substr(0, count);
        m_rest.remove_prefix(count);
        return bytes;
    }

    std::string_view line()
    {
        const std::string_view text = take(m_rest.find('\n'));
        take(1);
        return text;
    }

    /// Little-endian, of at most 8 bytes.
    std::uint64_t number(std::size_t size)
    {
        std::uint64_t value = 0;
        const std::string_view bytes = take(size);
        for (std::size_t i = 0; i < size; ++i)
            value |= std::uint64_t(static_cast<unsigned char>(bytes[i])) << (8 * i);
        return value;
    }

    void push(PickleValue value) { m_stack.push_back(&m_values.emplace_back(std::move(value))); }

    void pushSkipped(std::uint64_t size)
    {
        take(size);
        push({});
    }

    void pushFloat()
    {
        std::uint64_t bits = 0;
        for (const unsigned char byte : take(8))
            bits = bits << 8 | byte;
        push({.kind = Kind::Float, .real = std::bit_cast<double>(bits)});
    }

    void setState()
    {
        const PickleValue* state = pop();
        if (PickleValue& object = *top(); object.kind == Kind::Call && state->kind == Kind::Dictionary)
            object.state = state;
    }

    void pushInteger(std::size_t size, bool isSigned)
    {
        if (size > 8)
            return pushSkipped(size);
        const int spareBits = isSigned && size > 0 ? 64 - 8 * int(size) : 0;
        push({Kind::Integer, std::int64_t(number(size) << spareBits) >> spareBits});
    }

    void pushGlobal(std::string_view module, std::string_view name)
    {
        if (module.size() + name.size() > 256)
            refuse("has an overlong class name");
        push({Kind::Global, 0, std::string(module).append(".").append(name)});
    }

    std::vector<PickleValue*> popMany(std::size_t count)
    {
        if (count > m_stack.size())
            refuse("takes a value from an empty stack");
        std::vector<PickleValue*> values(m_stack.end() - std::ptrdiff_t(count), m_stack.end());
        m_stack.resize(m_stack.size() - count);
        return values;
    }

    PickleValue* pop() { return popMany(1).front(); }

    PickleValue* top()
    {
        m_stack.push_back(pop());
        return m_stack.back();
    }

    std::vector<PickleValue*> popToMark()
    {
        if (m_marks.empty() || m_marks.back() > m_stack.size())
            refuse("closes a list that it never opened");
        const std::size_t count = m_stack.size() - m_marks.back();
        m_marks.pop_back();
        return popMany(count);
    }

    void extend(Kind kind, const std::vector<PickleValue*>& items)
    {
        PickleValue& target = *top();
        if (target.kind == Kind::Call) // some other container class, which stays opaque
            return;
        if (target.kind != kind || (kind == Kind::Dictionary && items.size() % 2 != 0))
            refuse("adds items to a value that cannot hold them");
        target.items.insert(target.items.end(), items.begin(), items.end());
    }

    void memoise(std::uint64_t key) { m_memo[key] = top(); }

    void recall(std::uint64_t key)
    {
        if (!m_memo.contains(key))
            refuse("refers to a value that it never stored");
        m_stack.push_back(m_memo[key]);
    }

    [[noreturn]] void refuse(const std::string& complaint) const
    {
        refuseCheckpoint(m_file, "The file's pickle " + complaint + ".");
    }

    std::string_view m_rest;
    const std::filesystem::path& m_file;
    std::deque<PickleValue>& m_values;
    std::vector<PickleValue*> m_stack;
    std::vector<std::size_t> m_marks;
    std::map<std::uint64_t, PickleValue*> m_memo;
};

} // namespace

const PickleValue* PickleValue::find(std::string_view name) const
{
    if (kind != Kind::Dictionary)
        return state ? state->find(name) : nullptr;
    for (std::size_t i = 0; i < items.size(); i += 2) {
        if (items[i]->kind == Kind::Text && items[i]->text == name)
            return items[i + 1];
    }
    return nullptr;
}

Pickle::Pickle(std::string_view bytes, const std::filesystem::path& file)
{
    Unpickler unpickler(bytes, file, m_values);
    m_root = unpickler.run();
    m_length = bytes.size() - unpickler.unread();
}

} // namespace vitrine
