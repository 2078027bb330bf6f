/** Columns by their names in the header, where the usual names do not settle it. */
export interface Columns {
  title?: string;
  photo?: string;
  category?: string;
}

export interface Product {
  /** Its first row in the file. */
  row: number;
  title: string | null;
  /** A path or a URL, as the file has it. */
  photo: string | null;
  category: string | null;
}
