// Builds a module's table (trace/format/table.h). Records are added in the order that they have
// there.
#ifndef MEMPROF_PASS_TABLE_TABLE_H
#define MEMPROF_PASS_TABLE_TABLE_H

#include "pass/access/Segments.h"
#include "pass/source/Facts.h"
#include "pass/table/Listing.h"
#include "pass/table/TypeRecords.h"

#include <llvm/ADT/SetVector.h>

#include <map>

namespace memprof {

/// Whether a table may hold the address of this variable.
bool canList(const GlobalVariable &Global);

class Table {
public:
  /// Lists the variables that the module defines.
  Table(Module &M, Facts &Source);

  /// Gives the table a listing, to which each function is then added.
  void listInstructions() { Listed.emplace(); }
  ListingRecords *listing() { return Listed ? &*Listed : nullptr; }

  /// The nodes that follow are of this function, or of none that call paths show.
  void setFunction(const Function *F);

  /// Returns the fragment's number in the module.
  uint32_t addFragment(uint32_t Words);
  void addColumn(uint32_t Node, uint32_t Word);
  /// The caller fills in the rest of these two, before it adds another.
  mp_node &addNode(const Segment &Counts, uint32_t Bit);
  mp_op &addOperation(const Operation &Op);

  /// Gives the last operation the variable's name, and the place of its definition.
  void nameOperation(const GlobalVariable &Variable);

  /// What an operation's `global` holds for this variable, or for none.
  uint32_t globalNumber(GlobalVariable *Global);
  uint32_t string(StringRef Text);

  ArrayRef<GlobalVariable *> globals() const { return Variables; }
  /// For each function, the indices of the globals that its operations name.
  const auto &globalsOfFunctions() const { return GlobalsOfFunctions; }
  Expected<std::string> encode() const;

private:
  uint32_t list(GlobalVariable *Global);
  uint32_t callerNumber(Caller From);
  uint32_t location(const DILocation *Place, const Function &F);
  uint32_t location(const mp_location &Fields);
  uint32_t nameOf(const Function &F);
  uint32_t nameOf(const DISubprogram &Subprogram);
  uint32_t nameOf(const DIFile *File);
  uint32_t unitIf(bool IsLocal);

  Facts &Source;
  TypeRecords Structs{[this](StringRef Text) { return string(Text); }};
  std::string Strings;
  std::vector<mp_location> Locations;
  std::vector<mp_global> Globals;
  std::vector<mp_op> Operations;
  std::vector<mp_column> Columns;
  std::vector<mp_node> Nodes;
  std::vector<mp_fragment> Fragments;
  std::optional<ListingRecords> Listed;
  std::vector<GlobalVariable *> Variables;
  MapVector<const Function *, SetVector<uint32_t>> GlobalsOfFunctions;

  const Function *Current = nullptr;
  uint32_t FirstFragment = 0; ///< Of that function.
  std::vector<mp_caller> Callers;
  DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> CallerNumbers; ///< Of that function.

  StringMap<uint32_t> StringOffsets;
  DenseMap<const void *, uint32_t> NameOffsets;
  std::map<std::array<uint32_t, 7>, uint32_t> LocationIndices;
  DenseMap<const GlobalVariable *, uint32_t> GlobalNumbers;
};

} // namespace memprof

#endif
