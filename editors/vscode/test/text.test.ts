import assert from "node:assert/strict";
import { test } from "node:test";
import { byteColumn, characterAt, withoutIcons, withoutLinks } from "../src/text.ts";

test("columns count bytes, and the editor counts UTF-16 units", () => {
  const line = "%1(▸фx网𝑥) = Add(%0)";
  const character = line.indexOf("%0");
  assert.equal(byteColumn(line, character), 25);
  assert.equal(characterAt(line, 25), character);
  assert.equal(characterAt(line, 1), 0);
  assert.equal(characterAt(line, 999), line.length);
});

test("dump text makes no link and no icon, and reads the same", () => {
  const link = "[x](command:workbench.action.quit)";
  assert.ok(!withoutLinks(link).includes("]("));
  assert.equal(withoutLinks(link).replaceAll("\u200b", ""), link);
  assert.ok(!withoutIcons("Add($(error), $(@g:x))").includes("$("));
});
