#include "pass/table/Table.h"

#include "pass/table/Names.h"
#include "pass/table/Outlined.h"

namespace memprof {

bool canList(const GlobalVariable &Global) {
  // The linker may drop a local symbol with its comdat, and a reference from outside then fails.
  return !Global.isThreadLocal() && !Global.getAddressSpace() && !isToolData(Global) &&
         !(Global.hasLocalLinkage() && Global.hasComdat());
}

Table::Table(Module &M, Facts &Source) : Source(Source) {
  string("");
  // Private ones are the compiler's own, such as string literals, and are listed only when used.
  for (GlobalVariable &Global : M.globals())
    if (!Global.isDeclarationForLinker() && !Global.hasPrivateLinkage() && canList(Global))
      list(&Global);
  for (const Layout *Each : Source.describedForOthers())
    Structs.index(*Each);
}

void Table::setFunction(const Function *F) {
  Current = F;
  FirstFragment = Fragments.size();
  CallerNumbers.clear();
}

uint32_t Table::callerNumber(Caller From) {
  uint32_t Location = location(From.Place, *Current);
  uint32_t &Number = CallerNumbers[{Location, From.Pad}];
  if (!Number) {
    Callers.push_back({Location, FirstFragment, From.Pad});
    Number = Callers.size();
  }
  return Number;
}

uint32_t Table::addFragment(uint32_t Words) {
  Fragments.push_back({Words, 0, 0});
  return Fragments.size() - 1;
}

void Table::addColumn(uint32_t Node, uint32_t Word) {
  ++Fragments.back().column_count;
  Columns.push_back({Node, Word});
}

mp_node &Table::addNode(const Segment &Counts, uint32_t Bit) {
  ++Fragments.back().node_count;
  mp_node &New = Nodes.emplace_back();
  New.bit = Bit;
  New.instructions = Counts.Instructions;
  New.blocks = Counts.Blocks;
  New.before = Counts.Before;
  New.after = Counts.After;
  if (Counts.ListedBlock && Counts.Before + Counts.Instructions + Counts.After)
    New.listed = Counts.ListedBlock + Counts.Before;
  if (Current) {
    New.caller = callerNumber(Counts.From.value_or(Caller()));
    New.moves = Counts.Moves | (Counts.From ? 0 : MP_MOVE_STAY);
    New.landing = Counts.Landing;
  }
  return New;
}

mp_op &Table::addOperation(const Operation &Op) {
  ++Nodes.back().op_count;
  mp_op &New = Operations.emplace_back();
  New.kind = Op.Kind;
  New.flags = Op.Flags | (Source.isChase(Op) ? MP_OP_CHASE : 0);
  New.location = location(Op.Place, *Op.At->getFunction());
  New.detail = string(Op.Detail);
  New.operand = Op.Operand;
  New.space = Op.Space;
  New.instruction = Op.Instructions;
  New.position = Structs.number(Source.positionOf(Op));
  auto [Inner, Outer] = Source.loopsOf(Op);
  New.loop = Inner ? 1 + location(Inner, *Op.At->getFunction()) : 0;
  New.outer_loop = Outer ? 1 + location(Outer, *Op.At->getFunction()) : 0;
  return New;
}

void Table::nameOperation(const GlobalVariable &Variable) {
  mp_location Definition = {};
  SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
  Variable.getDebugInfo(Descriptions);
  if (!Descriptions.empty()) {
    Definition.file = nameOf(Descriptions[0]->getVariable()->getFile());
    Definition.line = Descriptions[0]->getVariable()->getLine();
  }
  Operations.back().location = location(Definition);
  Operations.back().detail = string(displayName(Variable));
}

uint32_t Table::globalNumber(GlobalVariable *Global) {
  if (!Global)
    return 0;
  uint32_t Number = list(Global);
  GlobalsOfFunctions[Current].insert(Number - 1);
  return Number;
}

uint32_t Table::list(GlobalVariable *Global) {
  if (GlobalNumbers.count(Global))
    return GlobalNumbers.lookup(Global);
  mp_global New = {};
  if (!Global->isDeclarationForLinker()) {
    uint64_t Size = Global->getParent()->getDataLayout().getTypeAllocSize(Global->getValueType());
    New = {string(displayName(*Global)),
           0,
           0,
           Lo_32(Size),
           Hi_32(Size),
           unitIf(Global->hasLocalLinkage()),
           string(nameOfWhole(*Global)),
           Structs.number(Source.positionOf(*Global))};
  }
  SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
  Global->getDebugInfo(Descriptions);
  if (!Descriptions.empty()) {
    New.file = nameOf(Descriptions[0]->getVariable()->getFile());
    New.line = Descriptions[0]->getVariable()->getLine();
  }
  Globals.push_back(New);
  Variables.push_back(Global);
  return GlobalNumbers[Global] = Globals.size();
}

uint32_t Table::string(StringRef Text) {
  Text = Text.take_front(std::min<size_t>(Text.find('\0'), MP_NAME_BYTES_MAX));
  auto [Entry, IsNew] = StringOffsets.try_emplace(Text, Strings.size());
  if (IsNew)
    Strings.append(Text.data(), Text.size()).push_back('\0');
  return Entry->second;
}

uint32_t Table::nameOf(const Function &F) {
  uint32_t &Offset = NameOffsets[&F];
  return Offset ? Offset : Offset = string(displayName(F));
}

uint32_t Table::nameOf(const DISubprogram &Subprogram) {
  uint32_t &Offset = NameOffsets[&Subprogram];
  return Offset ? Offset : Offset = string(displayName(Subprogram));
}

uint32_t Table::nameOf(const DIFile *File) {
  uint32_t &Offset = NameOffsets[File];
  return Offset ? Offset : Offset = string(pathOf(File));
}

uint32_t Table::unitIf(bool IsLocal) {
  return IsLocal ? string(Source.unit()) : 0;
}

uint32_t Table::location(const DILocation *Place, const Function &F) {
  if (!Place)
    Place = placeOfDefinition(F);
  SourceFunction Owner = sourceFunction(Place, F);
  uint32_t Name = Owner.Subprogram ? nameOf(*Owner.Subprogram) : nameOf(*Owner.Symbol);
  uint32_t Unit = unitIf(Owner.Subprogram ? Owner.Subprogram->isLocalToUnit()
                                          : Owner.Symbol->hasLocalLinkage());
  if (!Place)
    return location({Name, 0, 0, 0, 0, Source.flagsOf(F), Unit});
  uint32_t InlinedAt = Owner.InlinedAt ? 1 + location(Owner.InlinedAt, F) : 0;
  return location({Name, nameOf(Place->getFile()), Place->getLine(), Place->getColumn(), InlinedAt,
                   Source.flagsOf(*Place), Unit});
}

uint32_t Table::location(const mp_location &Fields) {
  auto [Entry, IsNew] =
      LocationIndices.try_emplace({Fields.function, Fields.file, Fields.line, Fields.column,
                                   Fields.inlined_at, Fields.flags, Fields.unit},
                                  Locations.size());
  if (IsNew)
    Locations.push_back(Fields);
  return Entry->second;
}

template <typename Container, typename Record>
static void expose(const Container &Records, const Record *&Data, uint32_t &Count) {
  Data = Records.data();
  Count = Records.size();
}

Expected<std::string> Table::encode() const {
  mp_table View = {};
  expose(Strings, View.strings, View.string_bytes);
  expose(Locations, View.locations, View.location_count);
  expose(Globals, View.globals, View.global_count);
  expose(Operations, View.ops, View.op_count);
  expose(Columns, View.columns, View.column_count);
  expose(Nodes, View.nodes, View.node_count);
  expose(Fragments, View.fragments, View.fragment_count);
  expose(Callers, View.callers, View.caller_count);
  Structs.expose(View);
  if (Listed) {
    expose(Listed->Functions, View.functions, View.function_count);
    expose(Listed->Instructions, View.instructions, View.instruction_count);
    expose(Listed->Inputs, View.inputs, View.input_count);
    expose(Listed->Phis, View.phis, View.phi_count);
  }
  if (const char *Fault = mp_table_fault(&View))
    return failure(Twine("internal error in the module's table: ") + Fault);
  size_t Size = 0;
  std::unique_ptr<void, void (*)(void *)> Image(mp_table_encode(&View, &Size), free);
  if (!Image)
    return failure("the module's table is too large; split the source file");
  return std::string(static_cast<const char *>(Image.get()), Size);
}

} // namespace memprof
