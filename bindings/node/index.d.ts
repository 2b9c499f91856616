type NodeKind = { type: string; named: boolean };
type Children = { multiple: boolean; required: boolean; types: NodeKind[] };
type NodeInfo = NodeKind & ({ subtypes: NodeKind[] } | { fields: Record<string, Children>; children: Children[] });

/** The grammar of MindSpore's text IR dumps, for `Parser.setLanguage`. */
declare const mindir: {
  name: string;
  language: unknown;
  nodeTypeInfo: NodeInfo[];
  /** With Neovim's capture names. */
  HIGHLIGHTS_QUERY: string;
  LOCALS_QUERY: string;
  TAGS_QUERY: string;
};

export = mindir;
