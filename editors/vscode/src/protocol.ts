// The daemon's results, as far as the extension reads them. Lines count from 1, and columns count bytes from 1.

export interface Place {
  path: string;
  line?: number;
  column?: number;
}

export interface Match extends Place {
  text: string;
  relation: string;
  evidence?: string;
  /** How the node changed. */
  details?: string[];
  /** The other rank or run that it is in. */
  where?: string;
}

export interface Method {
  name: string;
  summary: string;
  arguments: { name: string; type: string; required: boolean }[];
}

export interface Stage extends Place {
  line: number;
  name: string;
  compilation: number;
  track: string;
  rank?: number;
  changed: boolean;
  /** Another rendering of a stage, such as a `.dat` twin. */
  view?: boolean;
}

export interface Frame extends Place {
  text?: string;
  user: boolean;
  found?: boolean;
}

export interface Annotation {
  line: number;
  text: string;
  hint: string;
}

export interface PageLine {
  text: string;
  /** Byte offsets from 0. */
  spans: [start: number, end: number, kind: string][];
  location?: Place | null;
}

export interface Page {
  lines: PageLine[];
  warnings: string[];
}

export type Arguments = Record<string, unknown>;
