#include "gameproc/reload/inspect.h"

#include <fmt/format.h>

#include "gameproc/reload/numbers.h"
#include "gameproc/reload/survey.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMostLines = 1000, kLongestText = 200, kLongestRow = 4;

class Printer {
 public:
  Printer(Survey& survey, const EdictArray& edicts)
      : survey_(survey), edicts_(edicts), segments_(segments_of(nullptr)) {
    std::ranges::sort(segments_, {}, &Segment::start);
  }

  std::vector<std::string> lines;

  // The largest struct that starts at the address, and has at most `limit` bytes.
  const Type* struct_at(Address address, std::size_t limit) {
    const Region* region = survey_.region_at(address);
    if (region == nullptr || region->shape == nullptr) return nullptr;
    const Type* type = &region->shape->from;
    for (std::size_t offset = address - region->start;
         offset > 0 || type->kind != Type::Kind::kStruct || type->size > limit || type->name.empty();) {
      if (type->kind == Type::Kind::kArray && type->target->size > 0) {
        type = type->target;
        offset %= type->size;
        continue;
      }
      const Type::Field* field = type->field_at(offset);
      if (field == nullptr) return nullptr;
      type = field->type;
      offset -= field->offset;
    }
    return type;
  }

  void print(const Type& type, Address value, const std::string& path) {
    if (all_zero(value, type.size) || lines.size() > kMostLines) return;
    if (type.is_text()) return add(path, quoted(value, type.size));
    if (type.is_number()) return add(path, Number{type, value}.text());
    if (type.kind == Type::Kind::kPointer) return add(path, target_of(peek(value), *type.target));
    if (type.kind == Type::Kind::kArray) return print_elements(type, value, path);
    if (type.kind == Type::Kind::kOpaque) return add(path, fmt::format("({} bytes)", type.size));
    for (const Type::Field& field : type.fields) {
      const std::string name = field.is_transparent ? path
                               : path.empty()       ? field.name
                                                    : path + "." + field.name;
      const Number bits{*field.type, value + field.offset, field.first_bit, field.bits};
      if (field.bits == 0) print(*field.type, value + field.offset, name);
      if (field.bits != 0 && bits.read() != 0) add(name, bits.text());
    }
  }

 private:
  void add(const std::string& path, const std::string& value) {
    lines.push_back(lines.size() < kMostLines ? fmt::format("  {} = {}", path, value) : "  and more");
  }

  void print_elements(const Type& type, Address value, const std::string& path) {
    const bool is_row = type.target->is_number() && type.count <= kLongestRow;
    std::vector<std::string> row;
    for (std::size_t i = 0; i < type.count; i++) {
      const Address element = value + i * type.target->size;
      is_row ? row.push_back(Number{*type.target, element}.text())
             : print(*type.target, element, fmt::format("{}[{}]", path, i));
    }
    if (is_row) add(path, fmt::format("{}", fmt::join(row, " ")));
  }

  static std::string quoted(Address start, std::size_t room) {
    std::string text;
    for (std::size_t i = 0; i < std::min(room, kLongestText) && peek<char>(start + i) != '\0'; i++) {
      const auto c = peek<unsigned char>(start + i);
      text += c < ' ' || c > '~' ? fmt::format("\\x{:02x}", c) : std::string(1, static_cast<char>(c));
    }
    return '"' + text + '"';
  }

  std::string target_of(Address pointer, const Type& pointee) {
    if (const int number = edicts_.index_of(reinterpret_cast<const Edict*>(pointer)); number >= 0)
      return fmt::format("entity {}", number);
    const Region* region = survey_.region_at(pointer, &pointee);
    const Segment* segment = item_at(segments_, pointer);
    if (pointee.is_character() && (region != nullptr || segment != nullptr))
      return quoted(
          pointer,
          (region != nullptr ? region->start + region->size : segment->start + segment->size) - pointer);
    if (region == nullptr) return fmt::format("{:#x}", pointer);
    return (region->kind == Region::Kind::kFunction ? "" : "&") + survey_.describe(pointer, &pointee);
  }

  Survey& survey_;
  const EdictArray& edicts_;
  std::vector<Segment> segments_;
};

}  // namespace

Result<std::vector<std::string>> inspect(LoadedBuild& build, const TagHeap& heap, const EdictArray& edicts,
                                         int number) {
  std::vector<std::unique_ptr<Succession>> libraries;
  for (Image& image : build.images()) {
    if (Result<std::unique_ptr<Succession>> same = Succession::make(image, image))
      libraries.push_back(std::move(*same));
  }
  const std::vector<Block> blocks = heap.all_blocks();
  Survey survey(libraries, blocks);
  Printer printer(survey, edicts);

  const Edict& edict = edicts[number];
  const Type* type = printer.struct_at(reinterpret_cast<Address>(&edict), edicts.stride);
  if (type == nullptr)
    return fail("the mod's debug information does not describe its edicts; build it with -g");
  printer.lines.push_back(
      fmt::format("Entity {} ({}), without the fields that are zero:", number, type->name));
  printer.print(*type, reinterpret_cast<Address>(&edict), "");
  const auto client = reinterpret_cast<Address>(edict.client);
  if (const Type* clients = printer.struct_at(client, SIZE_MAX)) {
    printer.lines.push_back(fmt::format("Its client ({}):", clients->name));
    printer.print(*clients, client, "");
  }
  return std::move(printer.lines);
}

}  // namespace bulkhead
