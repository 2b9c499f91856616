// The TextMate grammar, run by the same engine as in VS Code.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm").buffer);
const path = "syntaxes/mindir.tmLanguage.json";
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(readFileSync(path, "utf8"), path),
});
const grammar = await registry.loadGrammar("source.mindir");

function check(line, expected) {
  test(line, () => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, textmate.INITIAL);
    const scopes = new Map(tokens.map((t) => [line.slice(t.startIndex, t.endIndex), t.scopes.at(-1)]));
    for (const [text, scope] of Object.entries(expected)) {
      assert.ok(scopes.get(text)?.startsWith(scope), `${text} is ${scopes.get(text)}, not ${scope}`);
    }
    assert.equal(ruleStack.depth, 1, "a rule is still open at the end of the line");
  });
}

check('  %15(equiv_6_x) = PrimFunc_MatMul(%13, %para2_fc.w, Bool(0), I64(1)) cnode_attrs: {id: "22"}', {
  "%15": "variable.other.node",
  PrimFunc_MatMul: "entity.name.function",
  "%13": "variable.other.node",
  "%para2_fc.w": "variable.parameter",
  "Bool(0)": "constant.language",
  "I64(1)": "constant.numeric",
  cnode_attrs: "entity.other.attribute-name",
  id: "variable.other.property",
  '"22"': "string",
});
check("      : (<Ref[Tensor[Float32]], (4, -1)>) -> (<Bool, NoShape>)", {
  "Ref[Tensor[Float32]]": "entity.name.type",
  "-1": "constant.numeric",
  Bool: "entity.name.type",
});
check("  %0(i) = call @12_▸add_61($(@9_↵construct_62:para17_фi))", {
  call: "keyword.control",
  "@12_▸add_61": "entity.name.function",
  "@9_↵construct_62": "entity.name.function",
  para17_фi: "variable.parameter",
});
check("subgraph @construct_1(%para1_x) {", { subgraph: "storage", "@construct_1": "entity.name.function" });
check("  %2([CNode]7) = Switch(%1, @a, @b)", { Switch: "keyword.control" });
check("  Return(%2)", { Return: "keyword.control.return" });
check("    %10 : Tensor(F32)[2] = Primitive::Partial{prim_type=1}(FuncGraph::fg_1030)    #scope: Default", {
  "Tensor(F32)": "entity.name.type",
  Partial: "keyword.control",
  fg_1030: "entity.name.function",
  "#scope: Default": "comment",
});
check("      # In file a.py:26/  x = f(%1)/", { "# In file a.py:26/  x = f(%1)/": "comment" });
check("#------------------------> 0", { "#------------------------> 0": "invalid" });
check('  %3(x) = Print("cut short, (%2', { "%2": "variable.other.node" });
