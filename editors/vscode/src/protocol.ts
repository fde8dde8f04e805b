/** The server's additions to LSP, as docs/protocol.md describes them. */
import { NotificationType, type Range, RequestType } from "vscode-languageclient/node";

export const initializationOptions = { extensions: true, carriageReturnEndsLine: true, rangeTokensOnly: true };

export interface Summary {
  uri: string;
  version: number | null;
  outcome: "passed" | "failed" | "unknown";
  verdict: string;
  details: string;
  lines: number;
  causes: { rank: number; range: Range; message: string }[];
}

export interface Fold {
  startLine: number;
  endLine: number;
  label: string;
  collapsed: boolean;
}

export interface Folds {
  version: number | null;
  folds: Fold[];
}

export interface Style {
  color: number | string | null;
  bold: boolean;
}

export interface Colors {
  hidden: Range[];
  colors: (Style & { range: Range })[];
}

export interface Digest {
  text: string;
  lines: (number | null)[];
}

/** What each command of the server returns. */
export interface CommandResults {
  "buildlog.nextCause": { uri: string; range: Range };
  "buildlog.copyCommand": string;
  "buildlog.copyExcerpt": string;
  "buildlog.silenceRule": unknown;
  "buildlog.compare": { versions: { package: string; before: string; after: string }[] };
}

export const summaryNotification = new NotificationType<Summary>("buildlog/summary");
export const copyNotification = new NotificationType<{ text: string }>("buildlog/copy");
export const openFileNotification = new NotificationType<{ uri: string }>("buildlog/openFile");
export const closeFileNotification = new NotificationType<{ uri: string }>("buildlog/closeFile");
export const foldsRequest = new RequestType<{ uri: string; limit: number }, Folds | null, void>("buildlog/folds");
export const colorsRequest = new RequestType<{ uri: string; range: Range }, Colors | null, void>("buildlog/colors");
export const digestRequest = new RequestType<{ uri: string; digestUri: string }, Digest | null, void>(
  "buildlog/digest",
);
