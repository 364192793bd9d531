#include "model_files/pickle.h"

#include <wavecert/params/errors.h>

#include <fmt/core.h>

#include <cstring>
#include <map>

namespace wavecert::pinn::model_files {
namespace {

/// The stack machine of Python's pickle module. The comments give its names for the opcodes.
class PickleMachine {
public:
  explicit PickleMachine(std::string_view bytes) : rest_(bytes) {}

  Pickle run() {
    for (unsigned char code = 0; (code = read(1).front()) != '.';) // STOP
      if (!run_value(code) && !run_container(code) && !run_bookkeeping(code))
        throw InputError(fmt::format("its pickle uses the opcode {:#x}, which torch.save does not write", code));
    pickle_.root = top();
    return std::move(pickle_);
  }

private:
  using Kind = PickledObject::Kind;

  [[noreturn]] static void fail() { throw InputError("its pickle is truncated or damaged"); }

  std::string_view read(std::size_t count) {
    if (count > rest_.size())
      fail();
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }

  std::uint64_t read_unsigned(std::size_t size) {
    std::uint64_t value = 0;
    std::memcpy(&value, read(size).data(), size);
    return value;
  }

  std::string_view read_line() {
    const std::string_view line = read(rest_.find('\n'));
    read(1);
    return line;
  }

  std::size_t top() const {
    if (stack_.empty())
      fail();
    return stack_.back();
  }

  std::vector<std::size_t> pop(std::size_t count) {
    if (count > stack_.size())
      fail();
    std::vector<std::size_t> items(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  std::vector<std::size_t> pop_to_mark() {
    if (marks_.empty())
      fail();
    const std::size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return pop(count);
  }

  void push(PickledObject object) {
    stack_.push_back(pickle_.objects.size());
    pickle_.objects.push_back(std::move(object));
  }
  void push(Kind kind, std::vector<std::size_t> items) { push({kind, 0, {}, std::move(items)}); }
  void push_text(std::string_view text) { push({Kind::text, 0, text}); }
  void push_integer(std::int64_t integer) { push({Kind::integer, integer}); }

  /// A two's complement number of any length. Only those that can be sizes are kept.
  void push_long(std::size_t size) {
    if (size > 0 && size < 8 && size <= rest_.size() && static_cast<unsigned char>(rest_[size - 1]) < 0x80)
      return push_integer(static_cast<std::int64_t>(read_unsigned(size)));
    read(size);
    push({});
  }

  void add_items(const std::vector<std::size_t>& items) {
    std::vector<std::size_t>& target = pickle_.objects[top()].items;
    target.insert(target.end(), items.begin(), items.end());
  }

  void set_attributes(std::size_t state) { pickle_.objects[top()].attributes = state; }

  void recall(std::uint64_t key) {
    if (!memo_.contains(key))
      fail();
    stack_.push_back(memo_[key]);
  }

  bool run_value(unsigned char code) {
    switch (code) {
    case 'N':                                                                   // NONE
    case 0x88:                                                                  // NEWTRUE
    case 0x89: push({}); break;                                                 // NEWFALSE
    case 'G': read(8), push({}); break;                                         // BINFLOAT
    case 'K': push_integer(static_cast<std::int64_t>(read_unsigned(1))); break; // BININT1
    case 'M': push_integer(static_cast<std::int64_t>(read_unsigned(2))); break; // BININT2
    case 'J': push_integer(static_cast<std::int32_t>(read_unsigned(4))); break; // BININT
    case 0x8a: push_long(read_unsigned(1)); break;                              // LONG1
    case 0x8b: push_long(read_unsigned(4)); break;                              // LONG4
    case 'C':                                                                   // SHORT_BINBYTES
    case 0x8c: push_text(read(read_unsigned(1))); break;                        // SHORT_BINUNICODE
    case 'B':                                                                   // BINBYTES
    case 'X': push_text(read(read_unsigned(4))); break;                         // BINUNICODE
    case 0x96: push_text(read(read_unsigned(8))); break;                        // BYTEARRAY8
    case 'c':                                                                   // GLOBAL
      push_text(read_line());
      push_text(read_line());
      [[fallthrough]];
    case 0x93: push(Kind::global, pop(2)); break;    // STACK_GLOBAL
    case 'Q': push(Kind::persistent, pop(1)); break; // BINPERSID
    case 0x92: pop(1); [[fallthrough]];              // NEWOBJ_EX
    case 0x81:                                       // NEWOBJ
    case 'R': push(Kind::call, pop(2)); break;       // REDUCE
    default: return false;
    }
    return true;
  }

  bool run_container(unsigned char code) {
    switch (code) {
    case '}': push(Kind::dictionary, {}); break;               // EMPTY_DICT
    case ')':                                                  // EMPTY_TUPLE
    case ']':                                                  // EMPTY_LIST
    case 0x8f: push(Kind::sequence, {}); break;                // EMPTY_SET
    case 0x85:                                                 // TUPLE1
    case 0x86:                                                 // TUPLE2
    case 0x87: push(Kind::sequence, pop(code - 0x84U)); break; // TUPLE3
    case 't':                                                  // TUPLE
    case 0x91: push(Kind::sequence, pop_to_mark()); break;     // FROZENSET
    case 'a': add_items(pop(1)); break;                        // APPEND
    case 's': add_items(pop(2)); break;                        // SETITEM
    case 'e':                                                  // APPENDS
    case 'u':                                                  // SETITEMS
    case 0x90: add_items(pop_to_mark()); break;                // ADDITEMS
    default: return false;
    }
    return true;
  }

  bool run_bookkeeping(unsigned char code) {
    switch (code) {
    case 0x80: read(1); break;                            // PROTO
    case 0x95: read(8); break;                            // FRAME
    case '(': marks_.push_back(stack_.size()); break;     // MARK
    case 'b': set_attributes(pop(1).front()); break;      // BUILD
    case '0': pop(1); break;                              // POP
    case '1': pop_to_mark(); break;                       // POP_MARK
    case 'q': memo_[read_unsigned(1)] = top(); break;     // BINPUT
    case 'r': memo_[read_unsigned(4)] = top(); break;     // LONG_BINPUT
    case 0x94: memo_.emplace(memo_.size(), top()); break; // MEMOIZE
    case 'h': recall(read_unsigned(1)); break;            // BINGET
    case 'j': recall(read_unsigned(4)); break;            // LONG_BINGET
    default: return false;
    }
    return true;
  }

  std::string_view rest_;
  Pickle pickle_;
  std::vector<std::size_t> stack_, marks_;
  std::map<std::uint64_t, std::size_t> memo_;
};

} // namespace

Pickle read_pickle(std::string_view bytes) {
  return PickleMachine(bytes).run();
}

} // namespace wavecert::pinn::model_files
