// A plan in Graphviz's DOT language. Each struct type is one box, wherever it is reached; arrays of
// numbers or pointers have a box for each member.
#include <map>
#include <set>

#include "report/plan.h"
#include "report/wording.h"

namespace ferry {
namespace {

std::string quoted(const std::string& text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    if (letter == '\n') {
      result += "\\n";
    } else {
      result += letter == '&' ? "&amp;" : std::string(1, letter);
    }
  }
  return result + '"';
}

// The row's path without that of the objects which hold it: "state" for "mesh->cell[].state".
std::string member_of(const Plan& plan, const Plan::Row& row) {
  const std::string& holder = plan.rows[row.from].path;
  const bool drops_ampersand = row.from == 0 && !row.path.starts_with(holder);
  const std::string hop =
      row.path.substr(std::min(holder.size() - (drops_ampersand ? 1 : 0), row.path.size()));
  const size_t name = hop.find_first_not_of("[]():,->.%");
  return name == hop.npos ? hop : hop.substr(name);
}

class Picture {
 public:
  Picture(const Plan& plan, FILE* stream) : plan_(plan), stream_(stream) {
    std::map<std::pair<std::string, size_t>, size_t> records;
    for (size_t i = 0; i < plan.rows.size(); ++i) {
      const Plan::Row& row = plan.rows[i];
      const bool is_record = row.type && row.type->kind == Type::Kind::kRecord;
      box_of_.push_back(
          is_record ? records.try_emplace({title(*row.type), row.type->size}, i).first->second : i);
      if (i != 0 && row.pointers == 0) continue;
      Box& box = boxes_[box_of_[i]];
      box = {row.type, box.blocks + row.blocks, box.bytes + row.bytes};
    }
  }

  void print() const {
    std::fprintf(stream_, "digraph plan {\n  label=%s;\n  labelloc=t;\n  rankdir=LR;\n",
                 quoted(plan_.rows[0].path).c_str());
    std::fprintf(stream_,
                 "  node [shape=box, fontname=Helvetica];\n  edge [fontname=Helvetica];\n");
    print_boxes();
    print_links();
    print_doubts();
    std::fprintf(stream_, "}\n");
  }

 private:
  struct Box {
    const Type* type = nullptr;
    size_t blocks = 0;
    size_t bytes = 0;
  };

  void print_boxes() const {
    for (const auto& [number, box] : boxes_) {
      const std::string size =
          box.blocks == 0 ? "within other blocks"
                          : counted(box.blocks, "block") + ", " + counted(box.bytes, "byte");
      const bool is_record = box.type->kind == Type::Kind::kRecord;
      std::fprintf(stream_, "  box%zu [label=%s, style=\"filled%s\", fillcolor=%s];\n", number,
                   quoted(title(*box.type) + "\n" + size).c_str(), number == 0 ? ",bold" : "",
                   is_record ? "lightblue" : "gray95");
    }
  }

  // Two routes to one struct type have the same members, which are drawn once.
  void print_links() const {
    std::set<std::tuple<size_t, size_t, std::string>> links;
    for (size_t i = 1; i < plan_.rows.size(); ++i) {
      const Plan::Row& row = plan_.rows[i];
      if (row.pointers == 0) continue;
      const std::string steering = steering_of(row);
      links.emplace(box_of_[row.from], box_of_[i],
                    member_of(plan_, row) + (steering.empty() ? "" : "\n(" + steering + ")"));
    }
    for (const auto& [from, to, label] : links) {
      std::fprintf(stream_, "  box%zu -> box%zu [label=%s];\n", from, to, quoted(label).c_str());
    }
  }

  void print_doubts() const {
    for (size_t i = 0; i < plan_.doubts.size(); ++i) {
      const Plan::Doubt& doubt = plan_.doubts[i];
      const Plan::Row& row = plan_.rows[doubt.row];
      std::fprintf(stream_, "  doubt%zu [label=%s, shape=note, color=red];\n", i,
                   quoted(counted(doubt.count, "pointer") + ":\n" + doubt.reason).c_str());
      std::fprintf(stream_, "  box%zu -> doubt%zu [label=%s, style=dashed, color=red];\n",
                   box_of_[row.from], i, quoted(member_of(plan_, row)).c_str());
    }
  }

  const Plan& plan_;
  FILE* stream_;
  std::vector<size_t> box_of_;  // for each row
  std::map<size_t, Box> boxes_;
};

}  // namespace

void print_picture(const Plan& plan, FILE* stream) {
  Picture(plan, stream).print();
}

}  // namespace ferry
